package rpcbench.model;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import rpcbench.core.FailureKind;

/**
 * What became of some idle connections.
 *
 * @param open how many are open now, and where a first request was asked for, have answered it
 * @param neverOpened why others did not get that far
 * @param lost why others ended after they had
 * @param examples one message for each of those reasons
 * @param heartbeats how the requests on them ended
 */
public record IdleConnectionCounts(
        int wanted,
        int open,
        Map<FailureKind, Long> neverOpened,
        Map<FailureKind, Long> lost,
        Map<FailureKind, String> examples,
        RequestCounts heartbeats) {
    /** The counts at the end of a trial's window. */
    public static final Extras.Field<IdleConnectionCounts> FIELD =
            new Extras.Field<>("held", IdleConnectionCounts.class);

    public static final IdleConnectionCounts NONE =
            new IdleConnectionCounts(0, 0, Map.of(), Map.of(), Map.of(), new RequestCounts(0, 0));

    public IdleConnectionCounts plus(IdleConnectionCounts other) {
        return new IdleConnectionCounts(
                wanted + other.wanted,
                open + other.open,
                merge(neverOpened, other.neverOpened, Long::sum),
                merge(lost, other.lost, Long::sum),
                merge(examples, other.examples, (first, later) -> first),
                heartbeats.plus(other.heartbeats));
    }

    /** Both kinds of reason together. */
    public Map<FailureKind, Long> failures() {
        return merge(neverOpened, lost, Long::sum);
    }

    /** Those that have yet to open or fail. */
    public long pending() {
        return wanted
                - open
                - failures().values().stream().mapToLong(Long::longValue).sum();
    }

    private static <V> Map<FailureKind, V> merge(
            Map<FailureKind, V> one, Map<FailureKind, V> other, BinaryOperator<V> both) {
        Map<FailureKind, V> merged = new TreeMap<>(one);
        other.forEach((kind, value) -> merged.merge(kind, value, both));
        return merged;
    }
}
