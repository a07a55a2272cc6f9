package rpcbench.runner;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.model.CapacityGoal;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;

/** Which trials of a run are still owed. It writes each one down as it ends. */
final class Ledger {
    private final Plan plan;
    private final RunFolder folder;
    private final Progress progress;
    private final Set<Turn> settled = new HashSet<>();
    private final Set<Integer> profiled;

    private final Searches searches;

    private record Turn(int cell, int fork, int round) {}

    /** A trial that failed in an earlier start is owed again. */
    Ledger(Run run, RunFolder folder, Progress progress) {
        this.folder = folder;
        this.progress = progress;
        plan = run.header().plan();
        profiled = new HashSet<>(run.header().flameGraphs() ? run.flameGraphs().keySet() : cells().toList());
        searches = new Searches(run);
        cells().forEach(this::closeIfFound);
        run.trials().stream()
                .filter(trial -> trial.failure() == null && !trial.extras().cutShort())
                .forEach(trial -> {
                    settled.add(new Turn(trial.cell(), trial.fork(), trial.round()));
                    progress.skip(trial.cell());
                });
    }

    boolean owes(int cell, int fork, int round) {
        return !settled.contains(new Turn(cell, fork, round));
    }

    /** Flame graphs are taken in the last fork. */
    boolean owesProfile(int cell, int fork) {
        return fork == plan.forks() && !profiled.contains(cell);
    }

    boolean owes(int cell, int fork) {
        return owedRounds(cell, fork).findAny().isPresent() || owesProfile(cell, fork);
    }

    List<Integer> owedCells(int fork) {
        return cells().filter(cell -> owes(cell, fork)).toList();
    }

    /** In a capacity search, what the cell's next round is to try. */
    Optional<CapacityGoal.Step> nextStep(int cell) {
        return searches.next(cell);
    }

    void finished(TrialRecord trial, TrialOutcome outcome, Duration took) {
        for (int share = 0; share < outcome.outputs().size(); share++) {
            String stem = "raw/" + trial.id() + "-consumer-" + (share + 1) + "-";
            outcome.outputs().get(share).raw().forEach((ending, text) -> folder.write(stem + ending, text));
        }
        folder.save(trial);
        settled.add(new Turn(trial.cell(), trial.fork(), trial.round()));
        searches.add(trial)
                .ifPresentOrElse(attempt -> progress.stepped(trial, attempt), () -> progress.finished(trial, took));
        closeIfFound(trial.cell());
    }

    void profiled(int cell, Map<String, String> pages) {
        pages.forEach((process, page) -> folder.saveFlameGraph(cell, process, page));
        profiled.add(cell);
    }

    /** Records the failure as the cell's next trial, and gives up the rest of its fork. */
    void failed(int cell, int fork, int launch, TrialRecord.Failure failure) {
        progress.say("FAILED " + progress.label(cell) + ": " + failure.message());
        List<Integer> rounds = owedRounds(cell, fork).boxed().toList();
        if (!rounds.isEmpty()) {
            folder.save(new TrialRecord(
                    cell,
                    fork,
                    rounds.get(0),
                    launch,
                    System.currentTimeMillis(),
                    failure,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of()));
        }
        for (int round : rounds) {
            settled.add(new Turn(cell, fork, round));
            progress.skip(cell);
        }
        if (fork == plan.forks()) {
            profiled.add(cell);
        }
    }

    private void closeIfFound(int cell) {
        if (searches.isOver(cell)) {
            owedRounds(cell, 1).forEach(round -> settled.add(new Turn(cell, 1, round)));
        }
    }

    private IntStream owedRounds(int cell, int fork) {
        return IntStream.rangeClosed(1, plan.rounds()).filter(round -> owes(cell, fork, round));
    }

    private Stream<Integer> cells() {
        return IntStream.range(0, plan.cells().size()).boxed();
    }
}
