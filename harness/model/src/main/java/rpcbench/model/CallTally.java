package rpcbench.model;

import java.util.List;
import java.util.stream.IntStream;

/**
 * What became of some calls. Those that are neither ok nor failed had not ended yet.
 *
 * @param slow for each bound of the {@link CallTimeline.Spec}, the calls that took longer and did not fail
 * @param totalMillis the latencies of the ok calls, added up
 */
public record CallTally(long calls, long ok, long failed, List<Long> slow, double totalMillis, double maxMillis) {
    public static final CallTally NONE = new CallTally(0, 0, 0, List.of(), 0, 0);

    public static CallTally sum(List<CallTally> parts) {
        return parts.stream().reduce(NONE, CallTally::plus);
    }

    public CallTally plus(CallTally other) {
        return new CallTally(
                calls + other.calls,
                ok + other.ok,
                failed + other.failed,
                IntStream.range(0, Math.max(slow.size(), other.slow.size()))
                        .mapToObj(bound -> slowerThan(bound) + other.slowerThan(bound))
                        .toList(),
                totalMillis + other.totalMillis,
                Math.max(maxMillis, other.maxMillis));
    }

    /** Takes the index of a bound. */
    public long slowerThan(int bound) {
        return bound < slow.size() ? slow.get(bound) : 0;
    }

    public long pending() {
        return calls - ok - failed;
    }

    public double meanMillis() {
        return ok == 0 ? 0 : totalMillis / ok;
    }
}
