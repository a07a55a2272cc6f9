package rpcbench.client;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Threads;

/**
 * Ends a call that outlives its time, as by closing its socket. A socket's own time-out will not do: it starts again with each
 * read, and does not cover a write.
 */
final class Deadline implements AutoCloseable {
    private static final Duration CHECK_EVERY = Duration.ofMillis(10);
    private static final Set<Deadline> RUNNING = ConcurrentHashMap.newKeySet();

    static {
        Threads.start("deadlines", Deadline::enforce);
    }

    private final long atNanos;
    private volatile @Nullable Runnable abort;

    Deadline(Duration timeout) {
        atNanos = System.nanoTime() + timeout.toNanos();
    }

    /** Sets what to do when the time is up. */
    void onExpiry(Runnable action) {
        abort = action;
        RUNNING.add(this);
    }

    long nanosLeft() {
        return atNanos - System.nanoTime();
    }

    boolean hasPassed() {
        return nanosLeft() <= 0;
    }

    /** A caller that then finds that the deadline has not passed knows that the action will never run. */
    @Override
    public void close() {
        RUNNING.remove(this);
    }

    private static void enforce() {
        while (!Thread.currentThread().isInterrupted()) {
            Threads.sleep(CHECK_EVERY);
            RUNNING.forEach(Deadline::abortIfPassed);
        }
    }

    private void abortIfPassed() {
        Runnable action = abort;
        if (action != null && hasPassed() && RUNNING.remove(this)) {
            action.run();
        }
    }
}
