package rpcbench.model;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A load's calls by when they were due, so that a call that times out counts at the moment that caused it.
 *
 * @param slices one for each tenth of a second, up to the last call
 * @param afterSignal the calls that ended after the service was told to stop
 */
public record CallTimeline(List<CallTally> slices, CallTally afterSignal) {
    public static final Extras.Field<CallTimeline> FIELD = new Extras.Field<>("timeline", CallTimeline.class);
    public static final int SLICES_A_SECOND = 10;
    public static final CallTimeline EMPTY = new CallTimeline(List.of(), CallTally.NONE);

    /**
     * What the generator is to count.
     *
     * @param signal when the service will be told to stop, from the start of the window. From then on, the load ends as soon
     *     as the service says that it is leaving, and a call that it does not accept has gone to another instance
     */
    public record Spec(List<Double> boundsMillis, @Nullable Duration signal) {}

    public static int slicesIn(double seconds) {
        return (int) Math.round(seconds * SLICES_A_SECOND);
    }

    public static double secondsOf(int slices) {
        return (double) slices / SLICES_A_SECOND;
    }

    /** How many of the first slices can no longer change. The last one may still get calls. */
    public int settled() {
        int last = Math.max(0, slices.size() - 1);
        return IntStream.range(0, last)
                .filter(index -> slices.get(index).pending() > 0)
                .findFirst()
                .orElse(last);
    }

    /** Either index may be past the end. */
    public List<CallTally> between(int from, int to) {
        int end = Math.max(0, Math.min(to, slices.size()));
        return slices.subList(Math.max(0, Math.min(from, end)), end);
    }

    public CallTimeline firstSlices(int count) {
        return new CallTimeline(between(0, count), afterSignal);
    }
}
