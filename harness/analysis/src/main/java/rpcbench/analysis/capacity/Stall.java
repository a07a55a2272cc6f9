package rpcbench.analysis.capacity;

import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.FailureKind;
import rpcbench.model.Tick;
import rpcbench.model.capacity.CapacityGoal;

/** Recognises a service that stopped answering all at once. Under overload, latency climbs first. */
final class Stall {
    /** So many requests are not delayed or missing by chance. */
    private static final int MANY = 10;

    /** A jump in latency by this factor is no gradual climb. */
    private static final int JUMP = 4;

    private static final double NEAR_TIMEOUT = 0.8;
    private static final double FEWER_REPLIES = 0.9;
    private static final long SECOND_NANOS = 1_000_000_000;

    private Stall() {}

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
