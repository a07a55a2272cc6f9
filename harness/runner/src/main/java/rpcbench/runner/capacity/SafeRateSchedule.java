package rpcbench.runner.capacity;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import rpcbench.analysis.capacity.BurstResult;
import rpcbench.analysis.capacity.Capacity;
import rpcbench.analysis.capacity.SafeRate;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.BurstStep;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.TrialKind;

/** Finds every cell's capacity, and then sends bursts to find its safe rate. */
final class SafeRateSchedule implements Schedule {
    private static final int FORK = CapacitySchedule.FORK;

    private final CapacityGoal goal;
    private final Schedule capacity;

    SafeRateSchedule(CapacityGoal goal) {
        this.goal = goal;
        capacity = new CapacitySchedule(goal);
    }

    @Override
    public Optional<TrialKind> kindOf(WindowTrial trial) {
        return capacity.kindOf(trial);
    }

    @Override
    public boolean choosesItsLoad() {
        return true;
    }

    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        List<Integer> searching = capacity.nextFork(records).map(Fork::cells).orElse(List.of());
        List<Integer> pending = records.cells().stream()
                .filter(cell ->
                        searching.contains(cell) || nextTrial(records, cell).isPresent())
                .toList();
        return pending.isEmpty() ? Optional.empty() : Optional.of(new Fork(FORK, pending));
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        return capacity.next(records, running)
                .or(() -> FixedRounds.nextInRounds(
                                records,
                                running,
                                cell -> nextTrial(records, cell).isPresent())
                        .flatMap(cell -> nextTrial(records, cell)));
    }

    @Override
    public List<MeasuredTrial> toInspect(RunRecords records, int cell) {
        return capacity.toInspect(records, cell);
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        TrialRecord trial = records.trial((WindowTrial) ended);
        String label = records.label(trial.cell());
        if (trial.extras().get(BurstStep.WAIT_FIELD).isPresent()) {
            return Optional.of("wait " + label + ": " + CapacitySchedule.describeWait(trial));
        } else if (trial.extras().get(BurstStep.FIELD).isEmpty()) {
            return capacity.progress(records, ended);
        }
        BurstResult result =
                BurstResult.of(goal.objective(), records.plan().cells().get(trial.cell()), trial);
        return Optional.of("burst %s: at %s/s it %s"
                .formatted(
                        label,
                        Units.figure(result.rate()),
                        result.recovered() ? "recovers" : "does not recover: " + String.join(", ", result.missed())));
    }

    private static Optional<WindowTrial> nextTrial(RunRecords records, int cell) {
        if (!CapacitySchedule.mayGoOn(records, cell)) {
            return Optional.empty();
        }
        Settings settings = records.plan().cells().get(cell);
        Optional<SafeRate> search = Capacity.safeRate(records.run(), cell);
        return search.flatMap(SafeRate::nextWait)
                .map(wait -> CapacitySchedule.trial(
                        records,
                        cell,
                        wait.applyTo(settings),
                        wait.leadIn(),
                        wait.window(),
                        Extras.NONE.with(BurstStep.WAIT_FIELD, wait)))
                .or(() -> search.flatMap(SafeRate::nextBurst)
                        .map(burst -> CapacitySchedule.trial(
                                records,
                                cell,
                                burst.applyTo(settings),
                                Duration.ZERO,
                                burst.stages().length(),
                                Extras.NONE.with(BurstStep.FIELD, burst))));
    }
}
