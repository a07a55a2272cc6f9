package rpcbench.runner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.sizing.Capacity;
import rpcbench.analysis.sizing.CapacitySearch;
import rpcbench.analysis.sizing.StepResult;
import rpcbench.model.CapacityGoal;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;

/** The capacity search of each cell, as far as it has got. Without a search, no cell has a step. */
final class Searches {
    private final @Nullable CapacityGoal search;
    private final Plan plan;
    private final Map<Integer, List<StepResult>> attempts = new HashMap<>();

    Searches(Run run) {
        search = run.header().search();
        plan = run.header().plan();
        IntStream.range(0, search == null ? 0 : plan.cells().size())
                .forEach(cell -> Capacity.trials(run, cell).forEach(this::add));
    }

    Optional<CapacityGoal.Step> next(int cell) {
        return Optional.ofNullable(search)
                .flatMap(sought -> new CapacitySearch(
                                sought, plan.cells().get(cell), attempts.getOrDefault(cell, List.of()))
                        .next());
    }

    boolean isOver(int cell) {
        return search != null && next(cell).isEmpty();
    }

    /** Returns how the trial went, if it was a step. */
    Optional<StepResult> add(TrialRecord trial) {
        Optional<StepResult> attempt =
                Optional.ofNullable(search).map(sought -> StepResult.of(sought.objective(), trial));
        attempt.ifPresent(attempts.computeIfAbsent(trial.cell(), first -> new ArrayList<>())::add);
        return attempt;
    }
}
