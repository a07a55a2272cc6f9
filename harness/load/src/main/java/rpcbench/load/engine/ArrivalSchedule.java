package rpcbench.load.engine;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * When each request of an open loop is due, in nanoseconds from the start. It is only a cursor, so a backlog of any
 * length takes no memory. Not thread-safe.
 */
final class ArrivalSchedule {
    private final double rate;
    private final int workers;
    private final @Nullable SplittableRandom random;
    private long index;
    private double dueNanos;

    /**
     * @param rate of all the workers together; with even spacing, each worker has every n-th request
     * @param random for Poisson arrivals
     */
    ArrivalSchedule(double rate, int worker, int workers, @Nullable SplittableRandom random) {
        this.rate = rate;
        this.workers = workers;
        this.random = random;
        index = worker - (long) workers;
        advance();
    }

    long dueNanos() {
        return Math.round(dueNanos);
    }

    void advance() {
        index += workers;
        dueNanos = random == null ? index * 1e9 / rate : dueNanos + random.nextExponential() * workers * 1e9 / rate;
    }
}
