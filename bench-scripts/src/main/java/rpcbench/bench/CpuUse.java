package rpcbench.bench;

/** Some calls, and the CPU time that the measured process spent on them. */
record CpuUse(long calls, long cpuNanos) {
    static final CpuUse NONE = new CpuUse(0, 0);

    CpuUse plus(CpuUse other) {
        return new CpuUse(calls + other.calls, cpuNanos + other.cpuNanos);
    }

    double microsPerCall() {
        return cpuNanos / 1e3 / calls;
    }
}
