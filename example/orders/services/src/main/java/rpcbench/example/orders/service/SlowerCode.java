package rpcbench.example.orders.service;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.LongAdder;

/**
 * Makes each call take a given percentage more CPU time, on any machine. It keeps measuring what a call costs all the
 * Java threads of this process, which leaves out the compilers and the collector, and adds arithmetic to match.
 */
final class SlowerCode {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int FEWEST_CALLS = 100;
    private static final int TIMED_STEPS = 200_000;

    private final double share;
    private final LongAdder calls = new LongAdder();
    private final LongAdder results = new LongAdder();
    private volatile long steps;
    private long lastCpuNanos = cpuNanos();

    SlowerCode(double percent) {
        share = percent / 100;
        if (share > 0) {
            TimerTask adjust = new TimerTask() {
                @Override
                public void run() {
                    adjust();
                }
            };
            new Timer("slower-code", true).schedule(adjust, 500, 500);
        }
    }

    void run() {
        calls.increment();
        compute(steps);
    }

    private void compute(long count) {
        long value = count;
        for (long step = 0; step < count; step++) {
            value = value * 31 + (value >>> 7) + step;
        }
        // Keeping the result stops the compiler from removing the loop.
        results.add(value);
    }

    private void adjust() {
        if (calls.sum() < FEWEST_CALLS) {
            return;
        }
        long began = THREADS.getCurrentThreadCpuTime();
        compute(TIMED_STEPS);
        double stepNanos = (double) (THREADS.getCurrentThreadCpuTime() - began) / TIMED_STEPS;
        long now = cpuNanos();
        double callNanos = (double) (now - lastCpuNanos) / calls.sumThenReset() - steps * stepNanos;
        lastCpuNanos = now;
        // A thread that has ended takes its CPU time out of the total.
        if (callNanos > 0 && stepNanos > 0) {
            steps = Math.round(share * callNanos / stepNanos);
        }
    }

    private static long cpuNanos() {
        return Arrays.stream(THREADS.getAllThreadIds())
                .map(id -> Math.max(0, THREADS.getThreadCpuTime(id)))
                .sum();
    }
}
