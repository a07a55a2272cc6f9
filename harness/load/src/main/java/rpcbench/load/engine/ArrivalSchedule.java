package rpcbench.load.engine;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * When each request of an open loop is due, in nanoseconds from the start. It is only a cursor, so a backlog of any
 * length takes no memory. Not thread-safe.
 */
final class ArrivalSchedule {
    private final double rate;
    private final int lanes;
    private final @Nullable SplittableRandom random;
    private long index;
    private double dueNanos;

    /**
     * @param rate of all the lanes together; evenly spaced, they take turns
     * @param random for Poisson arrivals
     */
    ArrivalSchedule(double rate, int lane, int lanes, @Nullable SplittableRandom random) {
        this.rate = rate;
        this.lanes = lanes;
        this.random = random;
        index = lane - (long) lanes;
        advance();
    }

    long dueNanos() {
        return Math.round(dueNanos);
    }

    void advance() {
        index += lanes;
        dueNanos = random == null ? index * 1e9 / rate : dueNanos + random.nextExponential() * lanes * 1e9 / rate;
    }
}
