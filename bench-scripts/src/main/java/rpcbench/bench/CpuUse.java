package rpcbench.bench;

/** Some calls, and the CPU time that the measured process spent on them. */
record CpuUse(long calls, long cpuNanos) {

    double microsPerCall() {
        return cpuNanos / 1e3 / calls;
    }
}
