package rpcbench.analysis.capacity;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Settings;
import rpcbench.model.capacity.CapacityGoal;

/**
 * Loads a user's service before the search, until it stops getting faster. Its compiler may be out of sight, and a few seconds
 * without a gain do not show that the compiler is done.
 *
 * @param windows those so far
 */
record ServiceWarmup(CapacityGoal goal, Settings cell, List<StepResult> windows) {
    private static final int MIN_WINDOWS = 9;
    private static final int MAX_COMPARED = 5;
    private static final int STEPS_IN_A_WINDOW = 2;
    private static final double STILL_RISING = 1.03;

    /** Empty once the service is warm, or the time is spent. */
    Optional<CapacityGoal.Step> next() {
        Duration limit = goal.warmup();
        boolean done = limit == null
                || !cell.hasTarget()
                || window().multipliedBy(windows.size()).compareTo(limit) >= 0
                || windows.stream().anyMatch(result -> result.ok() == 0)
                || (windows.size() >= MIN_WINDOWS && !isRising());
        return done
                ? Optional.empty()
                : Optional.of(new CapacityGoal.Step(
                        CapacityGoal.Phase.WARM, null, Concurrency.atStart(cell), Duration.ZERO, window()));
    }

    /** Whether the last few windows were faster than as many before them. */
    boolean isRising() {
        int count = windows.size();
        int few = Math.min(MAX_COMPARED, count / 3);
        return few > 0 && throughput(count - few, count) > STILL_RISING * throughput(count - 2 * few, count - few);
    }

    private Duration window() {
        return goal.step().multipliedBy(STEPS_IN_A_WINDOW);
    }

    private double throughput(int from, int to) {
        return windows.subList(from, to).stream()
                .mapToDouble(StepResult::throughput)
                .sum();
    }
}
