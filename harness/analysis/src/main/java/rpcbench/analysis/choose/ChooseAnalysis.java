package rpcbench.analysis.choose;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.rank.ConditionMap;
import rpcbench.analysis.sizing.ErlangC;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Workload;
import rpcbench.model.Objective;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.choose.ChooseGoal;

/**
 * The race of a {@code choose} run, and the check of its winner.
 *
 * @param analysis of the race alone
 * @param map empty until at least two servers have been measured
 */
public record ChooseAnalysis(Analysis analysis, Optional<ConditionMap> map, Optional<Check> check) {
    /** Without a rate of the user's, the winner is checked at this share of what it carried. */
    private static final double CHECKED_SHARE = 0.6;

    private static final Duration SHORTEST_CHECK = Duration.ofSeconds(10);
    private static final Duration SHORTEST_LEAD_IN = Duration.ofSeconds(1);
    private static final int CALL_TIMES_IN_A_CHECK = 20;
    private static final Objective NO_FAILURE = Objective.parse("errors<0.1%");

    /** How the winner did with independent callers. */
    public record Check(StepResult result, Evidence evidence) {}

    public static ChooseAnalysis of(Run whole) {
        Run race = whole.withTrials(
                whole.trials().stream().filter(trial -> !isCheck(trial)).toList());
        Analysis analysis = Analysis.of(race);
        Optional<Check> check = whole.trials().stream()
                .filter(trial -> isCheck(trial) && !trial.extras().cutShort())
                .findFirst()
                .map(trial -> {
                    CapacityGoal.Step step =
                            trial.extras().get(ChooseGoal.CHECK).orElseThrow();
                    Settings cell = checked(whole.header().plan().cells().get(trial.cell()), step);
                    return new Check(
                            StepResult.of(NO_FAILURE, cell, step, trial), new Evidence(whole, cell, List.of(trial)));
                });
        return new ChooseAnalysis(
                analysis, ConditionMap.of(analysis, 1).stream().findFirst(), check);
    }

    public static boolean isCheck(TrialRecord trial) {
        return trial.extras().get(ChooseGoal.CHECK).isPresent();
    }

    /** The cell at the step's rate, with calls that arrive independently of each other. */
    public static Settings checked(Settings cell, CapacityGoal.Step step) {
        return step.applyTo(cell).with(Keys.ARRIVAL, Choices.Arrival.POISSON);
    }

    public Optional<ConditionMap.Setup> winner() {
        return map.flatMap(ConditionMap::choice);
    }

    public ChooseGoal goal() {
        return ChooseGoal.of(analysis.run().header().plan());
    }

    public CapacityGoal.Step checkOf(CellResult winner) {
        Duration call = callTime(winner.settings());
        return new CapacityGoal.Step(
                CapacityGoal.Phase.CONFIRM,
                rateOf(winner),
                winner.settings().get(Keys.CONCURRENCY),
                Collections.max(List.of(SHORTEST_LEAD_IN, call.multipliedBy(2))),
                Collections.max(List.of(SHORTEST_CHECK, call.multipliedBy(CALL_TIMES_IN_A_CHECK))));
    }

    /** The connections that all the callers together need at the checked rate, by the rule of {@code size}. */
    public int poolSize(CellResult winner) {
        Settings cell = winner.settings();
        double measuredSeconds = check.filter(each -> each.result().isMet())
                .map(each -> each.result().meanSeconds())
                .orElse(0.0);
        Duration held = Collections.max(List.of(callTime(cell), Duration.ofNanos(Math.round(measuredSeconds * 1e9))));
        return (int) Math.min(
                cell.get(Keys.CONCURRENCY),
                ErlangC.of(rateOf(winner), held, null, 1).recommended());
    }

    private double rateOf(CellResult winner) {
        return Objects.requireNonNullElse(
                goal().rate(),
                Math.max(1, Math.rint(CHECKED_SHARE * winner.total().throughput())));
    }

    private static Duration callTime(Settings cell) {
        Workload work = cell.get(Keys.WORKLOAD);
        return work.cpu().plus(work.sleep()).plus(cell.get(Keys.RTT)).plusNanos(100_000);
    }
}
