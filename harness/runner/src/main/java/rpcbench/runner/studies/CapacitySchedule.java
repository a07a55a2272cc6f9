package rpcbench.runner.studies;

import java.util.List;
import java.util.Optional;
import rpcbench.analysis.sizing.Capacity;
import rpcbench.analysis.sizing.SearchHistory;
import rpcbench.analysis.sizing.StepResult;
import rpcbench.model.CapacityGoal;
import rpcbench.model.Extras;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Settings;

/** Searches for each cell's capacity. The cells take one step each in turn, until every search is over. */
final class CapacitySchedule implements Schedule {
    private static final int FORK = 1;

    private final CapacityGoal goal;

    private CapacitySchedule(CapacityGoal goal) {
        this.goal = goal;
    }

    static Optional<Schedule> of(RunHeader header) {
        return Optional.ofNullable(header.search()).map(CapacitySchedule::new);
    }

    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        List<Integer> pending = records.cells().stream()
                .filter(cell -> nextStep(records, cell).isPresent())
                .toList();
        return pending.isEmpty() ? Optional.empty() : Optional.of(new Fork(FORK, pending));
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        return FixedRounds.nextInRounds(
                        records, running, cell -> nextStep(records, cell).isPresent())
                .map(cell -> {
                    CapacityGoal.Step step = nextStep(records, cell).orElseThrow();
                    int round = records.nextRound(cell, FORK);
                    return new WindowTrial(
                            cell,
                            FORK,
                            round,
                            step.applyTo(records.plan().cells().get(cell)),
                            new LoadAmount(
                                    step.leadIn(),
                                    step.window(),
                                    null,
                                    true,
                                    WindowTrial.seed(records.plan(), FORK, round)),
                            Extras.NONE.with(CapacityGoal.Step.FIELD, step));
                });
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        TrialRecord trial = records.trial((WindowTrial) ended);
        StepResult result =
                StepResult.of(goal.objective(), records.plan().cells().get(trial.cell()), trial);
        CapacityGoal.Step step = result.step();
        String outcome = step.phase() == CapacityGoal.Phase.WAIT
                ? (result.ok() > 0 ? "it answers in time" : "no reply in time yet")
                : history(records, trial.cell()).outages().contains(result)
                        ? "it stopped answering, so the step will be repeated"
                        : step.rate() == null
                                ? "%d connections carried %s/s"
                                        .formatted(step.connections(), Units.figure(trial.throughput(records.plan())))
                                : Units.figure(step.rate()) + "/s "
                                        + (result.isMet()
                                                ? "meets the objective"
                                                : "does not: " + String.join(", ", result.missed()));
        return Optional.of("%s %s: %s".formatted(step.phase(), records.label(trial.cell()), outcome));
    }

    private Optional<CapacityGoal.Step> nextStep(RunRecords records, int cell) {
        if (records.hasFailed(cell, FORK)
                || records.nextRound(cell, FORK) > records.plan().rounds()) {
            return Optional.empty();
        }
        return history(records, cell).next();
    }

    private SearchHistory history(RunRecords records, int cell) {
        Settings settings = records.plan().cells().get(cell);
        return new SearchHistory(
                goal,
                settings,
                Capacity.trials(records.run(), cell).stream()
                        .map(trial -> StepResult.of(goal.objective(), settings, trial))
                        .toList());
    }
}
