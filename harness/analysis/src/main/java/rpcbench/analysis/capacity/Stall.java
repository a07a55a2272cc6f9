package rpcbench.analysis.capacity;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.FailureKind;
import rpcbench.model.Tick;
import rpcbench.model.capacity.CapacityGoal;

/** Recognises a service that stopped answering all at once. Under overload, latency climbs first. */
final class Stall {
    /** So many requests are not delayed or missing by chance. */
    private static final int MANY = 10;

    private static final int SEVERAL = 3;

    /** A jump in latency by this factor is no gradual climb. */
    private static final int JUMP = 4;

    private static final double NEAR_TIMEOUT = 0.8;
    private static final double FEWER_REPLIES = 0.9;
    private static final long SECOND_NANOS = 1_000_000_000;

    /** Shorter pauses are common, so every long window holds its share of them. */
    private static final double SHORTEST_MILLIS = 250;

    /** Under overload, latency doubles within this many seconds of its first jump. After a stall it falls. */
    private static final int SECONDS_AHEAD = 3;

    private Stall() {}

    /**
     * The length in seconds of each stall in an open loop. A stall makes the slowest reply of a second jump, and unlike a slow
     * call, it delays all the requests that are due while it lasts.
     *
     * @param ticks one driver's seconds
     * @param silent whether {@link #happened} is true, as it is for a stall in which calls time out or are refused
     */
    static List<Double> lengths(double rate, Histogram latency, List<Tick> ticks, boolean silent) {
        List<Double> slowest = new ArrayList<>(ticks.stream()
                .filter(tick -> tick.ok() > 0)
                .map(Tick::maxMillis)
                .toList());
        double overall = latency.getMaxValue() / 1e6;
        if (!slowest.isEmpty() && overall > JUMP * Collections.max(slowest)) {
            // The stall ended after the window did.
            slowest.add(overall);
        }
        List<Double> lengths = IntStream.range(0, slowest.size())
                .filter(second -> jumps(slowest, second))
                .mapToObj(slowest::get)
                .filter(millis -> delayedAll(millis, rate, latency, slowest))
                .map(millis -> millis / 1e3)
                .toList();
        return lengths.isEmpty() && silent
                ? List.of((double) Math.max(
                        1, ticks.stream().filter(tick -> tick.ok() == 0).count()))
                : lengths;
    }

    /** The first second is held against the last. */
    private static boolean jumps(List<Double> slowest, int second) {
        double millis = slowest.get(second);
        return millis >= SHORTEST_MILLIS
                && millis > JUMP * slowest.get(Math.floorMod(second - 1, slowest.size()))
                && slowest.stream().skip(second).limit(1 + SECONDS_AHEAD).allMatch(later -> later < 2 * millis);
    }

    /** The requests that are due in the first half of a stall wait for half of it or more. At least half as many must have. */
    private static boolean delayedAll(double millis, double rate, Histogram latency, List<Double> slowest) {
        long delayed = latency.getCountBetweenValues(
                Math.min(Math.round(1e6 * millis / 2), latency.getMaxValue()), latency.getMaxValue());
        long seconds = slowest.stream().filter(each -> each >= millis / 2).count();
        return (double) delayed / seconds >= Math.max(SEVERAL, rate * Math.min(1, millis / 1e3) / 4);
    }

    /** @param ticks each driver's seconds */
    static boolean happened(
            CapacityGoal.Step step, Traffic traffic, Histogram latency, List<List<Tick>> ticks, Duration timeout) {
        long timedOut = traffic.errors().getOrDefault(FailureKind.TIMEOUT, 0L);
        Double rate = step.rate();
        if (traffic.errors().containsKey(FailureKind.REFUSED)
                || traffic.requests().ok() == 0) {
            return true;
        } else if (rate == null) {
            return timedOut >= step.connections() && latency.getMaxValue() < NEAR_TIMEOUT * timeout.toNanos();
        }
        return !ticks.isEmpty()
                && ticks.stream()
                        .allMatch(own -> fellSilent(own, rate / ticks.size(), timeout)
                                || stoppedAtTheEnd(own, rate / ticks.size(), latency, timedOut, timeout));
    }

    /** A second passed without a good reply, and no reply before it had come near the time-out. */
    private static boolean fellSilent(List<Tick> ticks, double rate, Duration timeout) {
        return ticks.stream()
                .filter(tick -> tick.maxMillis() >= NEAR_TIMEOUT * timeout.toMillis()
                        || (tick.ok() == 0 && rate * tick.seconds() >= MANY))
                .findFirst()
                .filter(tick -> tick.ok() == 0)
                .isPresent();
    }

    /** The window's last second lacks replies, and many requests then took far longer than any in the window. */
    private static boolean stoppedAtTheEnd(
            List<Tick> ticks, double rate, Histogram latency, long timedOut, Duration timeout) {
        if (ticks.isEmpty()) {
            return false;
        }
        Tick last = ticks.get(ticks.size() - 1);
        long farLonger = Math.round(
                JUMP * 1e6 * ticks.stream().mapToDouble(Tick::maxMillis).max().orElseThrow());
        long threshold = Math.max(SECOND_NANOS, farLonger);
        long delayed = (timeout.toNanos() > farLonger ? timedOut : 0)
                + (latency.getMaxValue() > threshold
                        ? latency.getCountBetweenValues(threshold, latency.getMaxValue())
                        : 0);
        return last.ok() < FEWER_REPLIES * rate * last.seconds() && delayed >= MANY;
    }
}
