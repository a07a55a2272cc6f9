package rpcbench.bench;

/**
 * Ours against one rival, in one fork: one set of fresh processes.
 *
 * @param ourMicros the CPU time for a call
 * @param target the least ratio that is good enough
 * @param warm whether the compilers had gone quiet before it was measured
 */
record Comparison(String title, String rival, double ourMicros, double rivalMicros, double target, boolean warm) {
    /** Our calls for each CPU-second over the rival's. */
    double ratio() {
        return rivalMicros / ourMicros;
    }
}
