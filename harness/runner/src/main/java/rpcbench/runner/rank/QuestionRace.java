package rpcbench.runner.rank;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.rank.Standing;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.model.plan.CellLabels;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.TurnLength;
import rpcbench.runner.schedule.TurnStep;
import rpcbench.runner.schedule.WindowTrial;

/** Turns one question's standing into its next step: a round of short turns, or the next window of a round. */
final class QuestionRace {
    /** Where only some of the racing cells are running, they get this many rounds, and then make room for the others. */
    private static final int ROUNDS_OF_A_BATCH = 4;

    private static final int MOST_NAMED = 5;

    private final RunRecords records;
    private final Standing standing;
    private final List<Integer> rivals;

    /** Where and when one cell was measured for this question. */
    private record Sample(int cell, int fork, int round, int launch) {}

    QuestionRace(RunRecords records, Standing standing) {
        this.records = records;
        this.standing = standing;
        rivals = standing.rivals().cells();
    }

    boolean includes(int cell) {
        return rivals.contains(cell);
    }

    boolean isOpen() {
        return standing.next() != Standing.Next.DONE && !racing().isEmpty();
    }

    List<Integer> racing() {
        return standing.racing().stream()
                .filter(cell -> !records.hasFailedInAnyFork(cell))
                .toList();
    }

    int rounds() {
        return standing.rounds();
    }

    /** The lowest fork in which the race can go on. */
    int nextFork() {
        return Math.max(1, lastFork(rivals) + (standing.next() == Standing.Next.FORK ? 1 : 0));
    }

    Optional<Step> next(Schedule.Fork running) {
        int fork = running.number();
        List<Integer> cells =
                racing().stream().filter(running.cells()::contains).sorted().toList();
        if (!isOpen() || cells.isEmpty() || lastFork(rivals) > fork) {
            return Optional.empty();
        }
        Optional<Duration> turn = TurnLength.of(records, rivals, cells);
        int round = samples()
                .filter(sample -> sample.fork() == fork)
                .mapToInt(Sample::round)
                .max()
                .orElse(0);
        List<Sample> ofThisLaunch = samples()
                .filter(sample -> sample.launch() == records.lastLaunch())
                .toList();
        if (turn.isEmpty() && ofThisLaunch.stream().anyMatch(sample -> sample.round() == round)) {
            Optional<Step> restOfRound = window(cells, fork, round);
            if (restOfRound.isPresent()) {
                return restOfRound;
            }
        }
        boolean needsFreshJvms = standing.next() == Standing.Next.FORK && !ofThisLaunch.isEmpty();
        boolean batchIsDone = cells.size() < racing().size()
                && ofThisLaunch.stream().map(Sample::round).distinct().count() >= ROUNDS_OF_A_BATCH;
        if (needsFreshJvms || batchIsDone) {
            return Optional.empty();
        }
        return turn.<Step>map(length -> new TurnStep(cells, fork, round + 1, length))
                .or(() -> window(cells, fork, round + 1));
    }

    /** Whether the window was the last of a round that ranks the rivals. */
    boolean endsRound(WindowTrial window) {
        return rivals.size() > 1
                && TurnLength.of(records, rivals, rivals).isEmpty()
                && racing().stream().allMatch(cell -> records.hasWholeTrial(cell, window.fork(), window.round()));
    }

    /** Who leads, and who is still in the race. */
    String describe() {
        List<Key<?>> differing =
                new CellLabels(rivals.stream().map(records.plan().cells()::get).toList()).varying();
        IntFunction<String> name =
                cell -> CellLabels.of(records.plan().cells().get(cell).only(differing::contains), true);
        String text = "round " + standing.rounds() + "  " + standing.rivals().question();
        if (standing.leader().isPresent() && standing.maxLoss().isPresent()) {
            text += " %s %s, and is at most %s behind the best."
                    .formatted(
                            name.apply(standing.leader().getAsInt()),
                            standing.decided() ? "is good enough" : "leads",
                            Units.percent(standing.maxLoss().getAsDouble()));
        }
        List<Integer> racing = racing();
        return !isOpen()
                ? text
                : text + " Still in the race: "
                        + racing.stream().limit(MOST_NAMED).map(name::apply).collect(Collectors.joining(", "))
                        + (racing.size() > MOST_NAMED ? " and " + (racing.size() - MOST_NAMED) + " more" : "");
    }

    private Optional<Step> window(List<Integer> cells, int fork, int round) {
        return records.plan().shuffled(cells, fork, round).stream()
                .filter(cell -> !records.hasWholeTrial(cell, fork, round))
                .findFirst()
                .map(cell -> WindowTrial.planned(records.plan(), cell, fork, round));
    }

    private int lastFork(List<Integer> cells) {
        return samples()
                .filter(sample -> cells.contains(sample.cell()))
                .mapToInt(Sample::fork)
                .max()
                .orElse(0);
    }

    private Stream<Sample> samples() {
        if (TurnLength.of(records, rivals, rivals).isPresent()) {
            return records.turns(rivals).stream()
                    .flatMap(turns -> turns.cells().stream()
                            .map(part -> new Sample(part.cell(), turns.fork(), turns.round(), turns.launch())));
        }
        return records.run().trials().stream()
                .filter(trial -> rivals.contains(trial.cell()) && trial.failure() == null)
                .map(trial -> new Sample(trial.cell(), trial.fork(), trial.round(), trial.launch()));
    }
}
