package rpcbench.runner.schedule;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rpcbench.analysis.SustainedLoad;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.CheckLoad;
import rpcbench.model.Extras;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialKind;

/**
 * One round of trials that only test a verdict.
 *
 * @param rate for {@link CheckLoad#AT_RATE}, that of each cell
 */
public record CheckStep(List<Integer> cells, int fork, CheckLoad load, Duration length, Optional<Double> rate)
        implements Step {
    /** The next windows of sustained load. */
    public static CheckStep sustained(RunRecords records, List<Integer> cells, int fork, CheckLoad load) {
        return new CheckStep(cells, fork, load, SustainedLoad.nextWindow(records.run(), load, cells), Optional.empty());
    }

    /** A window has no lead-in, so that little of a pause falls between two of them. */
    @Override
    public void run(StepContext launch) {
        Plan plan = launch.records().plan();
        int round = launch.records().nextCheckRound();
        LoadAmount amount = LoadAmount.window(length, WindowTrial.seed(plan, fork, -round));
        Extras extras = Extras.NONE.with(CheckLoad.FIELD, load);
        List<WindowTrial> windows = plan.shuffled(cells, fork, -round).stream()
                .map(cell ->
                        new WindowTrial(cell, fork, round, settings(plan.cells().get(cell)), amount, extras))
                .toList();
        BiFunction<Trial, Integer, TrialRecord> measure = (trial, index) -> {
            TrialKind kind = launch.kinds().apply(windows.get(index));
            return trial.run(amount, kind)
                    .record(windows.get(index).cell(), fork, round, launch.number(), kind.addTo(extras));
        };
        List<TrialRecord> trials = load == CheckLoad.ALONE
                ? IntStream.range(0, windows.size())
                        .mapToObj(index ->
                                measure.apply(new Trial(windows.get(index).settings(), launch.jvms()), index))
                        .toList()
                : Trial.together(windows.stream().map(WindowTrial::settings).toList(), launch.jvms(), measure);
        launch.jvms().cluster().throwIfLoadStopped();
        trials.forEach(launch.records()::saveCheck);
    }

    /** What the round that has just ended carried. */
    public String describe(RunRecords records) {
        String how = switch (load) {
            case TOGETHER -> "sustained load, all at once";
            case ALONE -> "sustained load, each alone";
            case AT_RATE -> "at a rate that the generator can hold";
        };
        return records.run().checkTrials().stream()
                .filter(trial -> trial.round() == records.nextCheckRound() - 1)
                .sorted(Comparator.comparingInt(TrialRecord::cell))
                .map(trial -> records.label(trial.cell()) + " " + Units.figure(trial.throughput(records.plan())) + "/s")
                .collect(Collectors.joining(", ", how + ", for " + TimeEstimates.format(length) + ": ", ""));
    }

    private Settings settings(Settings cell) {
        return rate.isPresent() ? cell.withRate(rate) : cell;
    }
}
