package rpcbench.load.engine;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.model.LoadResult;

/**
 * What one event loop has counted in each stage. A request's outcome and latency belong to the stage in which it was due,
 * and its reply adds to the throughput of the stage in which it arrived.
 */
final class StageCounters {
    /** Where each stage begins, from the start of the window, and then where the last one ends. */
    private final long[] boundsNanos;

    private final LoadCounters[] stages;
    private long windowStartNanos;

    StageCounters(Stages plan) {
        stages = new LoadCounters[plan.all().size()];
        Arrays.setAll(stages, stage -> new LoadCounters(Settings.DEFAULTS, 1));
        boundsNanos = new long[stages.length + 1];
        for (int stage = 0; stage < stages.length; stage++) {
            boundsNanos[stage + 1] =
                    boundsNanos[stage] + plan.all().get(stage).length().toNanos();
        }
    }

    void window(long startNanos, long endNanos) {
        windowStartNanos = startNanos;
        Arrays.stream(stages).forEach(stage -> stage.window(startNanos, endNanos));
    }

    /** The counters of the stage that runs at this time. */
    LoadCounters at(long nanos) {
        int found = Arrays.binarySearch(boundsNanos, nanos - windowStartNanos);
        return stages[Math.max(0, Math.min(stages.length - 1, found >= 0 ? found : -found - 2))];
    }

    void add(StageCounters other) {
        IntStream.range(0, stages.length).forEach(stage -> stages[stage].add(other.stages[stage]));
    }

    /** Of the stages that began within a window of this length. */
    List<LoadResult> results(PreparedTarget target, double seconds) {
        return IntStream.range(0, stages.length)
                .filter(stage -> boundsNanos[stage] / 1e9 < seconds)
                .mapToObj(stage -> stages[stage].result(
                        target,
                        (Math.min(Math.round(seconds * 1e9), boundsNanos[stage + 1]) - boundsNanos[stage]) / 1e9,
                        LoadCounters.RunFacts.NONE))
                .toList();
    }
}
