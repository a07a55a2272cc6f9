package rpcbench.provider;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import rpcbench.wire.control.Sample;

/**
 * The CPU time of a handler's work, which unlike its elapsed time leaves out waits for a core. Reading it is a system
 * call, so only some calls are timed. Thread-safe.
 */
final class WorkMeter {
    private static final int ONE_IN = 64;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final LongAdder calls = new LongAdder();
    private final LongAdder cpuNanos = new LongAdder();

    /** What to give {@link #end}. It is negative for a call that is not timed, as none on a virtual thread is. */
    long begin() {
        return ThreadLocalRandom.current().nextInt(ONE_IN) == 0 ? THREADS.getCurrentThreadCpuTime() : -1;
    }

    void end(long began) {
        if (began >= 0) {
            cpuNanos.add(THREADS.getCurrentThreadCpuTime() - began);
            calls.increment();
        }
    }

    Sample.Work read() {
        return new Sample.Work(calls.sum(), cpuNanos.sum());
    }
}
