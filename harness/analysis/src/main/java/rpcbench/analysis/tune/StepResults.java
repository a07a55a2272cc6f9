package rpcbench.analysis.tune;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.model.Objective;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.tune.TuneGoal;

/** Remembers how each trial of one run went. A search reads its records again after every step, and decoding them is slow. */
public final class StepResults {
    private static final Objective NONE = new Objective(List.of());

    private final Map<List<Integer>, StepResult> known = new HashMap<>();

    public StepResult of(Plan plan, TrialRecord trial) {
        return known.computeIfAbsent(
                List.of(trial.launch(), trial.cell(), trial.round()),
                unseen -> StepResult.of(
                        Objects.requireNonNullElse(TuneGoal.of(plan).objective(), NONE),
                        plan.cells().get(trial.cell()),
                        trial));
    }
}
