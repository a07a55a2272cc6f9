package rpcbench.runner.schedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.load.Driver;
import rpcbench.model.Journal;
import rpcbench.model.LaunchRecord;
import rpcbench.model.LoadChoice;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;
import rpcbench.model.TurnRound;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;

/** What a run has measured so far. Each record is written to the run folder as it is added. */
public final class RunRecords {
    private final RunFolder folder;
    private CellLabels labels;
    private final Map<String, TrialRecord> trials = new LinkedHashMap<>();
    private final Map<Integer, LaunchRecord> launches = new TreeMap<>();
    private final Set<TrialId> whole = new HashSet<>();
    private final Set<List<Integer>> failedForks = new HashSet<>();
    private final List<TurnRound> turns;
    private final List<TrialRecord> checks;
    private final Run stored;
    private RunHeader header;

    private record TrialId(int cell, int fork, int round) {}

    /** Goes on from what the folder holds. */
    public RunRecords(RunFolder folder, Run stored) {
        this.folder = folder;
        this.stored = stored;
        header = stored.header();
        turns = new ArrayList<>(stored.turns());
        checks = new ArrayList<>(stored.checkTrials());
        labels = new CellLabels(plan().cells());
        stored.launches().forEach(launch -> launches.put(launch.launch(), launch));
        stored.trials().forEach(this::add);
    }

    public RunFolder folder() {
        return folder;
    }

    public RunHeader header() {
        return header;
    }

    public Plan plan() {
        return header().plan();
    }

    public Run run() {
        return new Run(
                header(),
                List.copyOf(launches.values()),
                List.copyOf(trials.values()),
                stored.flameGraphs(),
                List.copyOf(turns),
                List.copyOf(checks));
    }

    public List<Integer> cells() {
        return IntStream.range(0, plan().cells().size()).boxed().toList();
    }

    public String label(int cell) {
        return labels.of(plan().cells().get(cell));
    }

    /** A trial that failed or was cut short is not whole, so a resumed run repeats it. */
    public boolean hasWholeTrial(int cell, int fork, int round) {
        return whole.contains(new TrialId(cell, fork, round));
    }

    /** The lowest round of this fork that the cell has not finished. */
    public int nextRound(int cell, int fork) {
        return IntStream.iterate(1, round -> round + 1)
                .filter(round -> !hasWholeTrial(cell, fork, round))
                .findFirst()
                .orElseThrow();
    }

    /** A cell that fails gives up the rest of its fork. This is not stored, so a resumed run tries again. */
    public boolean hasFailed(int cell, int fork) {
        return failedForks.contains(List.of(cell, fork));
    }

    public boolean hasFailedInAnyFork(int cell) {
        return failedForks.stream().anyMatch(failed -> failed.get(0) == cell);
    }

    public Optional<TrialRecord> wholeTrial(int cell, int fork, int round) {
        return hasWholeTrial(cell, fork, round)
                ? Optional.ofNullable(trials.get(TrialRecord.id(cell, fork, round)))
                : Optional.empty();
    }

    /** The rounds of short turns in which any of the cells took part. */
    public List<TurnRound> turns(List<Integer> cells) {
        return turns.stream()
                .filter(round -> round.cells().stream().anyMatch(part -> cells.contains(part.cell())))
                .toList();
    }

    public TrialRecord trial(WindowTrial step) {
        return requireNonNull(trials.get(TrialRecord.id(step.cell(), step.fork(), step.round())));
    }

    public int lastLaunch() {
        return Stream.concat(
                        launches.keySet().stream(), trials.values().stream().map(TrialRecord::launch))
                .max(Integer::compare)
                .orElse(0);
    }

    public Journal journal(WindowTrial step) {
        return folder.journal(step.cell(), step.fork(), step.round());
    }

    public void save(LaunchRecord launch) {
        folder.save(launch);
        launches.put(launch.launch(), launch);
    }

    /** Changes the plan, so a schedule must ask for that anew in each step. */
    public void save(LoadChoice choice) {
        replace(header.with(choice));
    }

    /** The same, for a plan that has grown. */
    public void save(Plan extended) {
        replace(header.with(extended));
    }

    public void save(TurnRound round) {
        folder.save(round);
        turns.add(round);
    }

    /** Rounds of check trials are counted over the whole run. */
    public int nextCheckRound() {
        return 1 + checks.stream().mapToInt(TrialRecord::round).max().orElse(0);
    }

    public void saveCheck(TrialRecord trial) {
        folder.saveCheck(trial);
        checks.add(trial);
    }

    /** Whatever ab or wrk printed is kept beside the record. */
    public void save(TrialRecord trial, List<Driver.Output> outputs) {
        for (int share = 0; share < outputs.size(); share++) {
            String stem = "raw/" + trial.id() + "-consumer-" + (share + 1) + "-";
            outputs.get(share).raw().forEach((ending, text) -> folder.write(stem + ending, text));
        }
        folder.save(trial);
        add(trial);
    }

    /** Stores the failure as the cell's next trial. */
    public void saveFailure(int cell, int fork, int launch, long atMillis, TrialRecord.Failure failure) {
        save(
                new TrialRecord(
                        cell,
                        fork,
                        nextRound(cell, fork),
                        launch,
                        atMillis,
                        failure,
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of()),
                List.of());
    }

    public void markFailed(int cell, int fork) {
        failedForks.add(List.of(cell, fork));
    }

    private void replace(RunHeader changed) {
        header = changed;
        labels = new CellLabels(plan().cells());
        folder.replace(header);
    }

    private void add(TrialRecord trial) {
        trials.put(trial.id(), trial);
        if (trial.failure() == null && !trial.extras().cutShort()) {
            whole.add(new TrialId(trial.cell(), trial.fork(), trial.round()));
        }
    }
}
