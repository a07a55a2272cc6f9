package rpcbench.analysis.decide;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;

/**
 * Finds the cells of a race that have far too few threads for a handler that blocks. Their settings prove that they are behind,
 * so one window is all they get. More would take long, since their calls wait in a queue for seconds.
 */
public final class ThreadBound {
    /** A rival must have carried this many times what the cell's threads allow. */
    private static final int FAR = 4;

    /** With calls that are quicker than this, a cell can race like any other at little cost. */
    private static final double SLOW_SECONDS = 0.05;

    private ThreadBound() {}

    public static Set<Integer> among(Run run, List<Integer> rivals) {
        Plan plan = run.header().plan();
        Map<Integer, Double> measured = run.trials().stream()
                .filter(trial -> rivals.contains(trial.cell())
                        && trial.drivers().stream().allMatch(driver -> driver.failed() == 0)
                        && trial.failure() == null)
                .collect(Collectors.toMap(TrialRecord::cell, trial -> trial.throughput(plan), Math::max));
        double best = measured.values().stream()
                .mapToDouble(Double::doubleValue)
                .max()
                .orElse(0);
        return measured.keySet().stream()
                .filter(cell ->
                        plan.decision().race() && queuesLong(plan.cells().get(cell)))
                .filter(cell ->
                        FAR * Math.max(mostCalls(plan.cells().get(cell)), measured.getOrDefault(cell, 0.0)) < best)
                .collect(Collectors.toSet());
    }

    /** Whether the cell's calls must wait long for a thread, whatever the machine's speed. */
    public static boolean queuesLong(Settings cell) {
        int inFlight = cell.get(Keys.CONCURRENCY) * cell.get(Keys.PIPELINE) * cell.get(Keys.CONSUMERS);
        return !cell.isOpenLoop()
                && cell.ownService().isEmpty()
                && inFlight >= FAR * Timing.concurrentCalls(cell)
                && inFlight / mostCalls(cell) > SLOW_SECONDS;
    }

    /** What its threads allow in a second; infinite for a handler that never blocks. */
    public static double mostCalls(Settings cell) {
        return Timing.concurrentCalls(cell) / cell.get(Keys.WORKLOAD).meanSleepSeconds();
    }
}
