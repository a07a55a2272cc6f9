package rpcbench.analysis.tune;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.plan.Plan;
import rpcbench.model.tune.Stage;

/** The records of one stage. Only its latest launch counts, so a stage that was stopped begins again. */
record StageRecords(
        Run run,
        Stage stage,
        Optional<LaunchRecord> launch,
        List<TrialRecord> trials,
        List<TrialRecord> checks,
        StepResults steps) {
    /** For stopping a launch's processes, and for the pauses around its first and last trial. */
    private static final double OVERHEAD_SECONDS = 1.5;

    static StageRecords of(Run run, Stage stage, int fork, StepResults steps) {
        Optional<LaunchRecord> launch = run.launches().stream()
                .filter(each -> each.fork() == fork)
                .max(Comparator.comparingInt(LaunchRecord::launch));
        int number = launch.map(LaunchRecord::launch).orElse(-1);
        return new StageRecords(
                run, stage, launch, inLaunch(run.trials(), number), inLaunch(run.checkTrials(), number), steps);
    }

    StepResult result(TrialRecord trial) {
        return steps.of(plan(), trial);
    }

    CapacityGoal.Step step(TrialRecord trial) {
        return result(trial).step();
    }

    Plan plan() {
        return run.header().plan();
    }

    Settings settings(int cell) {
        return plan().cells().get(cell);
    }

    /** In the order that they ran. */
    List<TrialRecord> windows(int cell) {
        return trials.stream()
                .filter(trial -> trial.cell() == cell
                        && trial.failure() == null
                        && !trial.extras().cutShort())
                .toList();
    }

    List<TrialRecord> windows(int cell, CapacityGoal.Phase phase) {
        return windows(cell).stream()
                .filter(trial -> step(trial).phase() == phase)
                .toList();
    }

    Optional<TrialRecord> failure(int cell) {
        return trials.stream()
                .filter(trial -> trial.cell() == cell && trial.failure() != null)
                .findFirst();
    }

    <T> Optional<T> check(Extras.Field<T> field) {
        return checks.stream()
                .flatMap(trial -> trial.extras().get(field).stream())
                .findFirst();
    }

    double startSeconds() {
        return launch.map(LaunchRecord::startSeconds).orElse(0.0);
    }

    /** From the start of its processes to their end. */
    double seconds() {
        DoubleSummaryStatistics moments = Stream.concat(
                        trials.stream().filter(trial -> trial.failure() == null),
                        checks.stream()
                                .filter(trial ->
                                        trial.extras().get(Stage.INSPECTED).isPresent()))
                .flatMapToDouble(
                        trial -> DoubleStream.of(0, trial.seconds(plan())).map(end -> trial.startMillis() / 1e3 + end))
                .summaryStatistics();
        return startSeconds() + OVERHEAD_SECONDS + (moments.getCount() == 0 ? 0 : moments.getMax() - moments.getMin());
    }

    /**
     * A run of these trials alone, for the analyses that take a whole run. Its cells are those of the stage, in order. Each has
     * the settings of its trials, whose rounds count from 1.
     */
    Run asRun(IntFunction<List<TrialRecord>> trialsOf) {
        List<Integer> cells = stage.cells();
        List<Settings> loads = new ArrayList<>();
        List<TrialRecord> renumbered = new ArrayList<>();
        for (int cell : cells) {
            List<TrialRecord> own = trialsOf.apply(cell);
            loads.add(own.stream()
                    .filter(trial -> trial.failure() == null)
                    .findFirst()
                    .map(trial -> step(trial).applyTo(settings(cell)))
                    .orElse(settings(cell)));
            for (int index = 0; index < own.size(); index++) {
                renumbered.add(renumber(own.get(index), cells.indexOf(cell), index + 1));
            }
        }
        return new Run(
                run.header().with(plan().once(loads)),
                launch.map(this::renumber).stream().toList(),
                renumbered,
                Map.of());
    }

    private LaunchRecord renumber(LaunchRecord old) {
        List<Integer> cells = stage.cells();
        return new LaunchRecord(
                old.launch(),
                old.fork(),
                old.batches(),
                old.processes(),
                old.warmup().stream()
                        .map(window -> new LaunchRecord.Window(
                                cells.indexOf(window.cell()),
                                window.endMillis(),
                                window.concurrency(),
                                window.throughput(),
                                window.jitShare(),
                                window.newPagesPerSecond()))
                        .toList(),
                old.warm().stream().map(cells::indexOf).collect(Collectors.toSet()),
                old.links(),
                old.startSeconds());
    }

    private static TrialRecord renumber(TrialRecord trial, int cell, int round) {
        return new TrialRecord(
                cell,
                trial.fork(),
                round,
                trial.launch(),
                trial.startMillis(),
                trial.failure(),
                trial.drivers(),
                trial.ticks(),
                trial.processes(),
                trial.hosts(),
                trial.extras());
    }

    private static List<TrialRecord> inLaunch(List<TrialRecord> all, int launch) {
        return all.stream()
                .filter(trial -> trial.launch() == launch)
                .sorted(Comparator.comparingInt(TrialRecord::round))
                .toList();
    }
}
