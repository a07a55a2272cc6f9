package rpcbench.runner.capacity;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.analysis.capacity.Capacity;
import rpcbench.analysis.capacity.SearchHistory;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.TrialKind;

/** Searches for each cell's capacity. The cells take one step each in turn, until every search is over. */
final class CapacitySchedule implements Schedule {
    static final int FORK = 1;

    private final CapacityGoal goal;

    CapacitySchedule(CapacityGoal goal) {
        this.goal = goal;
    }

    /** A step is plain load however long it lasts, and is never a soak. */
    @Override
    public Optional<TrialKind> kindOf(WindowTrial trial) {
        return Optional.of(TrialKind.STEADY);
    }

    @Override
    public boolean choosesItsLoad() {
        return true;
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
                    return trial(
                            records,
                            cell,
                            step.applyTo(records.plan().cells().get(cell)),
                            step.leadIn(),
                            step.window(),
                            Extras.NONE.with(CapacityGoal.Step.FIELD, step));
                });
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        TrialRecord trial = records.trial((WindowTrial) ended);
        StepResult result =
                StepResult.of(goal.objective(), records.plan().cells().get(trial.cell()), trial);
        return Optional.of("%s %s: %s"
                .formatted(result.step().phase(), records.label(trial.cell()), describe(records, trial, result)));
    }

    /** The confirmed rate, and a rate at which something is likely to be full: the lowest overload, or else the highest miss. */
    @Override
    public List<MeasuredTrial> toInspect(RunRecords records, int cell) {
        Capacity capacity = Capacity.of(records.run(), cell);
        Optional<Capacity.Step> beyond = capacity.steps().stream()
                .filter(step ->
                        step.result().step().rate() != null && !step.result().isMet() && !capacity.gaveUp())
                .filter(step -> capacity.above() != null
                        && step.result().rate() >= capacity.above().result().rate())
                .max(Comparator.comparing((Capacity.Step step) -> step.result().overloaded())
                        .thenComparingDouble(step -> step.result().overloaded()
                                ? -step.result().rate()
                                : step.result().rate()));
        return Stream.concat(Stream.ofNullable(capacity.found()), beyond.stream())
                .map(step -> new MeasuredTrial(
                        step.evidence().trials().get(0), step.evidence().settings()))
                .toList();
    }

    /** The cell's next trial. */
    static WindowTrial trial(
            RunRecords records, int cell, Settings settings, Duration leadIn, Duration window, Extras extras) {
        int round = records.nextRound(cell, FORK);
        LoadAmount load = new LoadAmount(leadIn, window, null, true, WindowTrial.seed(records.plan(), FORK, round));
        return new WindowTrial(cell, FORK, round, settings, load, extras);
    }

    static boolean mayGoOn(RunRecords records, int cell) {
        return !records.hasFailed(cell, FORK) && records.nextRound(cell, FORK) <= SearchHistory.MAX_TRIALS;
    }

    static String describeWait(TrialRecord trial) {
        return trial.drivers().stream().anyMatch(driver -> driver.ok() > 0)
                ? "it answers in time"
                : "no reply in time yet";
    }

    private static String describe(RunRecords records, TrialRecord trial, StepResult result) {
        CapacityGoal.Step step = result.step();
        if (step.phase() == CapacityGoal.Phase.WAIT) {
            return describeWait(trial);
        } else if (SearchHistory.of(records.run(), trial.cell()).outages().contains(result)) {
            return "it stopped answering, so the step will be repeated";
        } else if (step.rate() == null) {
            return "%d connections carried %s/s"
                    .formatted(step.connections(), Units.figure(trial.throughput(records.plan())));
        }
        return Units.figure(step.rate()) + "/s "
                + (result.isMet() ? "meets the objective" : "does not: " + String.join(", ", result.missed()));
    }

    private static Optional<CapacityGoal.Step> nextStep(RunRecords records, int cell) {
        return mayGoOn(records, cell) ? SearchHistory.of(records.run(), cell).next() : Optional.empty();
    }
}
