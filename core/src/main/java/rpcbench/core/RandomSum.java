package rpcbench.core;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;

/** The computing that a workload does, and its speed on this host. */
public final class RandomSum {
    private static final int BATCHES = 41;
    private static final int CALLS_IN_A_BATCH = 250;
    private static final int DRAWS_IN_A_CALL = 2_000;

    /** The timed sums are kept here, so that the JIT compiler cannot remove the loop. */
    @SuppressWarnings("unused")
    private static volatile long kept;

    private static double drawNanos;

    private RandomSum() {}

    /**
     * Adds up random numbers. They come from SplitMix64's mixing steps, written out in the loop. A call to a library's generator would
     * cost twice as much in a JVM whose compiler does not inline it, and that would look like a difference between servers.
     */
    public static long of(int draws, long seed) {
        long random = seed;
        long sum = 0;
        for (int i = 0; i < draws; i++) {
            random += 0x9e3779b97f4a7c15L;
            random = (random ^ (random >>> 30)) * 0xbf58476d1ce4e5b9L;
            random = (random ^ (random >>> 27)) * 0x94d049bb133111ebL;
            random ^= random >>> 31;
            sum += random;
        }
        return sum;
    }

    /** The CPU time of one draw. The first call measures it, in about a tenth of a second. */
    public static synchronized double drawNanos() {
        if (drawNanos == 0) {
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            long[] nanos = new long[BATCHES];
            for (int batch = 0; batch < BATCHES; batch++) {
                long start = threads.getCurrentThreadCpuTime();
                for (int call = 0; call < CALLS_IN_A_BATCH; call++) {
                    kept = of(DRAWS_IN_A_CALL, start + call);
                }
                nanos[batch] = threads.getCurrentThreadCpuTime() - start;
            }
            // The lower quartile leaves out the batches that ran before the loop was compiled.
            Arrays.sort(nanos);
            drawNanos = (double) nanos[BATCHES / 4] / (CALLS_IN_A_BATCH * DRAWS_IN_A_CALL);
        }
        return drawNanos;
    }
}
