package rpcbench.analysis.decide;

import java.util.List;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadResult;
import rpcbench.model.Run;
import rpcbench.model.plan.Plan;

/**
 * How far a closed loop's throughput may be off, where its windows counted whole replies with no correction for their ends. That
 * is up to one call for each caller. It can be the same in every window, so more rounds neither show it nor reduce it.
 */
public final class CountingError {
    private CountingError() {}

    /** As a fraction of the cell's throughput. It is 0 for echo, whose windows are fitted to its known work. */
    public static double of(Run run, int cell) {
        Plan plan = run.header().plan();
        Settings settings = plan.cells().get(cell);
        boolean tookTurns = !run.turnsOf(cell).isEmpty();
        if (settings.ownService().isEmpty() || settings.isOpenLoop() || plan.requests() != null || tookTurns) {
            return 0;
        }
        List<LoadResult> windows = run.trials().stream()
                .filter(trial -> trial.cell() == cell)
                .flatMap(trial -> trial.drivers().stream())
                .filter(window -> window.stated() == null)
                .toList();
        long uncorrected = windows.stream()
                .filter(window -> window.edgeCorrection().isEmpty())
                .count();
        long replies = windows.stream().mapToLong(LoadResult::okInWindow).sum();
        return replies == 0
                ? 0
                : (double) uncorrected
                        * settings.get(Keys.CONCURRENCY)
                        * settings.get(Keys.PIPELINE)
                        / (double) replies;
    }
}
