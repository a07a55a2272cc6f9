package rpcbench.analysis.tune;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import rpcbench.analysis.CellDoubts;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.model.Objective;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.tune.TuneGoal;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceWatch;

/** Remembers how each trial and each finished stage of one run went. A search reads its records again after every step, and decoding them is slow. */
public final class StepResults {
    private static final Objective NONE = new Objective(List.of());

    private final Map<List<Integer>, StepResult> known = new HashMap<>();

    private final Map<Integer, StageResult> finished = new HashMap<>();
    private final Map<List<Integer>, Boolean> compiling = new HashMap<>();

    /** The first stage is run again if it has failed, so only its measurement is final. */
    public StageResult ofStage(Run run, TuneGoal goal, int fork) {
        StageResult result =
                Objects.requireNonNullElseGet(finished.get(fork), () -> new StageResult(run, goal, fork, this));
        if (fork == 1 ? result.outcome() == Outcome.MEASURED : result.outcome() != Outcome.PENDING) {
            finished.put(fork, result);
        }
        return result;
    }

    /** Whether the service's compiler took cores from a service that had use for them. */
    boolean wasCompiling(TrialRecord trial) {
        return compiling.computeIfAbsent(
                key(trial),
                unseen -> trial.extras()
                        .get(ServiceWatch.FIELD)
                        .map(watch -> new ServiceUsage(List.of(watch)))
                        .filter(ThroughputComparison::isBusy)
                        .flatMap(service -> service.rate(ServiceReading.Figure.JIT_SECONDS))
                        .filter(share -> share >= CellDoubts.NEARLY_WARM)
                        .isPresent());
    }

    private static List<Integer> key(TrialRecord trial) {
        return List.of(trial.launch(), trial.cell(), trial.round());
    }

    public StepResult of(Plan plan, TrialRecord trial) {
        return known.computeIfAbsent(
                key(trial),
                unseen -> StepResult.of(
                        Objects.requireNonNullElse(TuneGoal.of(plan).objective(), NONE),
                        plan.cells().get(trial.cell()),
                        trial));
    }
}
