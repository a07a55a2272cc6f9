package rpcbench.core;

import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Background threads that never keep a process alive, and waits that an interrupt ends. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory daemons(String name) {
        AtomicInteger made = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(task, name + "-" + made.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        };
    }

    public static Thread start(String name, Runnable task) {
        Thread thread = daemons(name).newThread(task);
        thread.start();
        return thread;
    }

    /** Returns early, with the flag still set, if the thread is interrupted. */
    public static void sleepUntil(long deadlineNanos) {
        for (long left = deadlineNanos - System.nanoTime();
                left > 0 && !Thread.currentThread().isInterrupted();
                left = deadlineNanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    public static void sleep(Duration time) {
        sleepUntil(System.nanoTime() + time.toNanos());
    }

    /** Polls until the condition holds, and says whether it did in time. */
    public static boolean waitFor(BooleanSupplier condition, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                return false;
            }
            sleep(Duration.ofMillis(5));
        }
        return true;
    }
}
