package rpcbench.provider;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import rpcbench.wire.control.Sample;

/**
 * Counts and times a handler's calls. CPU time, unlike elapsed time, leaves out waits for a core. Reading it is a system
 * call, so only some calls have it taken. Thread-safe.
 */
final class WorkMeter {
    /** Stands for {@link #beginCpu} where a call's CPU time is not taken. */
    static final long UNTIMED = -1;

    private static final int ONE_IN = 64;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final LongAdder calls = new LongAdder();
    private final LongAdder nanos = new LongAdder();
    private final LongAdder cpuCalls = new LongAdder();
    private final LongAdder cpuNanos = new LongAdder();

    /** What to give {@link #endCpu}. No call on a virtual thread is timed. */
    long beginCpu() {
        return ThreadLocalRandom.current().nextInt(ONE_IN) == 0 ? THREADS.getCurrentThreadCpuTime() : UNTIMED;
    }

    void endCpu(long began) {
        if (began != UNTIMED) {
            cpuNanos.add(THREADS.getCurrentThreadCpuTime() - began);
            cpuCalls.increment();
        }
    }

    /** Counts a call that began at this reading of {@link System#nanoTime}. */
    void finish(long startNanos) {
        nanos.add(System.nanoTime() - startNanos);
        calls.increment();
    }

    /** Counts a call that did no work: the two clock reads would be its work. */
    void finishIdle() {
        calls.increment();
    }

    long calls() {
        return calls.sum();
    }

    long nanos() {
        return nanos.sum();
    }

    Sample.Work cpu() {
        return new Sample.Work(cpuCalls.sum(), cpuNanos.sum());
    }
}
