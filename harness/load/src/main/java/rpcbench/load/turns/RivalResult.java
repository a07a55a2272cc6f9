package rpcbench.load.turns;

import java.util.List;
import rpcbench.model.LoadResult;

/**
 * What one rival did in its short turns.
 *
 * @param drivers a result for each driver. Its window is the counted parts of the turns. Its latency is of all calls,
 *     with those that began a turn, and so says nothing about the tail under steady load
 * @param turns how many turns were counted; with none, there is no figure
 * @param stalled whether it was taken out of the later turns, because a call got no reply in time
 */
public record RivalResult(List<LoadResult> drivers, int turns, boolean stalled) {
    /** Correct replies a second, from all drivers. */
    public double throughput() {
        return drivers.stream().mapToDouble(LoadResult::throughput).sum();
    }

    /** The correct replies that were counted. */
    public long ok() {
        return drivers.stream().mapToLong(LoadResult::okInWindow).sum();
    }

    /** Every call that failed, counted part or not. */
    public long failed() {
        return drivers.stream().mapToLong(LoadResult::failed).sum();
    }

    /** The counted time, as a mean over the drivers. */
    public double seconds() {
        return drivers.stream().mapToDouble(LoadResult::seconds).average().orElse(0);
    }
}
