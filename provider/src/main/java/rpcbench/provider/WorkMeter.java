package rpcbench.provider;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import rpcbench.process.control.Sample;

/**
 * Counts and times a handler's calls. CPU time, unlike elapsed time, leaves out waits for a core. Reading it is a system
 * call, so only some calls have it taken. Thread-safe.
 */
final class WorkMeter {
    /** What {@link #beginCpu} returns for a call whose CPU time is not measured. */
    static final long UNTIMED = -1;

    private static final int SAMPLE_EVERY = 64;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final LongAdder calls = new LongAdder();
    private final LongAdder running = new LongAdder();
    private final LongAdder nanos = new LongAdder();
    private final LongAdder cpuCalls = new LongAdder();
    private final LongAdder cpuNanos = new LongAdder();

    /** Returns the value to pass to {@link #finish}. */
    long begin() {
        running.increment();
        return System.nanoTime();
    }

    /** Returns the value to pass to {@link #endCpu}. A call on a virtual thread is never timed. */
    long beginCpu() {
        return ThreadLocalRandom.current().nextInt(SAMPLE_EVERY) == 0 ? THREADS.getCurrentThreadCpuTime() : UNTIMED;
    }

    void endCpu(long cpuStart) {
        if (cpuStart != UNTIMED) {
            cpuNanos.add(THREADS.getCurrentThreadCpuTime() - cpuStart);
            cpuCalls.increment();
        }
    }

    void finish(long startNanos) {
        nanos.add(System.nanoTime() - startNanos);
        running.decrement();
        calls.increment();
    }

    /** Counts a call that did no work. It is not timed, since reading the clock would cost more than the call. */
    void finishIdle() {
        calls.increment();
    }

    long calls() {
        return calls.sum();
    }

    /** The calls that have begun and not finished. */
    int running() {
        return Math.max(0, running.intValue());
    }

    long nanos() {
        return nanos.sum();
    }

    Sample.Work cpu() {
        return new Sample.Work(cpuCalls.sum(), cpuNanos.sum());
    }
}
