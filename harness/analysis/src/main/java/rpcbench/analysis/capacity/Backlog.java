package rpcbench.analysis.capacity;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.stat.descriptive.rank.Median;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.FailureKind;
import rpcbench.model.LoadResult;
import rpcbench.model.Tick;

/** Tells an open loop whose queue would go on growing from one whose latency only varies. */
final class Backlog {
    /** In a queue that is fed 1% more than it serves, latency grows by 1% of the time that passes. */
    private static final double GROWING = 0.01;

    private static final double NOTICEABLY_SLOWER = 1.1;
    private static final double FAR_BEHIND = 0.9;

    /** Times the distance from p50 to p99, over the root of the count: about three standard errors of a change in the median. */
    private static final double MEDIAN_NOISE = 1.5;

    /** The share of the backlog that a rise in latency implies, which the counts must show too. */
    private static final double CORROBORATED = 1.0 / 3;

    /** Two seconds, half a window apart. */
    private record Pair(Tick earlier, Tick later) {
        double riseMillis() {
            return later.p50Millis() - earlier.p50Millis();
        }
    }

    private Backlog() {}

    /**
     * @param timed how many successful requests were due in the window
     * @param ticks each driver's seconds
     */
    static boolean grows(Traffic traffic, long timed, List<List<Tick>> ticks) {
        long added = timed - traffic.total(LoadResult::okInWindow);
        return traffic.errors().containsKey(FailureKind.UNSENT)
                || added - 3 * Math.sqrt((double) timed) > (1 - FAR_BEHIND) * timed
                || ticks.stream()
                        .mapToDouble(Backlog::latencySlope)
                        .anyMatch(slope -> slope > GROWING && added >= CORROBORATED * slope * timed);
    }

    /**
     * The rise of the median latency in seconds a second, or 0 if chance explains it. It is the median over pairs of seconds,
     * so one stall does not move it.
     */
    private static double latencySlope(List<Tick> all) {
        List<Tick> ticks = all.stream().filter(tick -> tick.ok() > 0).toList();
        int half = (ticks.size() + 1) / 2;
        List<Pair> pairs = IntStream.range(half, ticks.size())
                .mapToObj(later -> new Pair(ticks.get(later - half), ticks.get(later)))
                .toList();
        if (pairs.isEmpty()) {
            return 0;
        }
        double noise = MEDIAN_NOISE
                * median(
                        pairs,
                        pair -> pair.earlier().p99Millis() - pair.earlier().p50Millis())
                / Math.sqrt(
                        pairs.stream().mapToDouble(pair -> pair.earlier().ok()).sum());
        boolean real = median(pairs, Pair::riseMillis) > noise
                && median(
                                pairs,
                                pair -> pair.later().p50Millis()
                                        / pair.earlier().p50Millis())
                        > NOTICEABLY_SLOWER;
        return real
                ? median(
                        pairs,
                        pair -> pair.riseMillis()
                                / 1e3
                                / (pair.later().elapsedSeconds()
                                        - pair.earlier().elapsedSeconds()))
                : 0;
    }

    private static double median(List<Pair> pairs, ToDoubleFunction<Pair> figure) {
        return new Median().evaluate(pairs.stream().mapToDouble(figure).toArray());
    }
}
