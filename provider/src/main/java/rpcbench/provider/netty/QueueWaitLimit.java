package rpcbench.provider.netty;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a call has waited too long for a worker, and counts those that have. Thrift carries no deadline, so
 * the wait is the only sign that the caller has probably given up. Thread-safe.
 */
final class QueueWaitLimit {
    /** The message of the exception that answers such a call. */
    static final String MESSAGE = "rejected: the call waited too long for a worker";

    private final @Nullable Duration limit;
    private final LongAdder exceeded = new LongAdder();

    QueueWaitLimit(@Nullable Duration limit) {
        this.limit = limit;
    }

    /** The moment at which a call joins the queue. Without a limit, the clock is not read. */
    long now() {
        return limit == null ? 0 : System.nanoTime();
    }

    /** Call it once for each call, when a worker takes it. */
    boolean rejects(long queuedNanos) {
        if (limit == null || System.nanoTime() - queuedNanos <= limit.toNanos()) {
            return false;
        }
        exceeded.increment();
        return true;
    }

    long rejected() {
        return exceeded.sum();
    }
}
