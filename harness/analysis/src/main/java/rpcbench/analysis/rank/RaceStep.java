package rpcbench.analysis.rank;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Ranking;
import rpcbench.analysis.decide.Round;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.rank.Standing.Next;

/**
 * Chooses the next step for one question. Until the question is decided it may use the whole budget. After that, with
 * time to spare, it goes on until each other cell is known to be as good or to be behind.
 */
public final class RaceStep {
    /** A cell that is behind is dropped once its figure has this standard error, or after this many rounds. */
    private static final double PRINTABLE_ERROR = 0.06;

    private static final int PRINTABLE_ROUNDS = 8;

    /** JVMs are measured for at least this share of the time that new ones take to start, before they are replaced. */
    private static final double MEASURING_FOR_STARTING = 0.6;

    private final QuestionData question;
    private final Ranking ranking;
    private final List<Round> rounds;
    private final boolean decided;
    private final int minRounds;

    /** The cells of the newest launch, and how many rounds it has had. */
    private final Set<Integer> running = new HashSet<>();

    private int roundsInLaunch;

    private RaceStep(QuestionData question) {
        this.question = question;
        ranking = question.ranking();
        rounds = question.rounds();
        decided = question.isDecided();
        minRounds = rounds.isEmpty() ? Noise.MIN_ROUNDS : last().fewestInALaunch();
        for (Round round : rounds) {
            if (Round.launch(round.id()) == Round.launch(last().id())) {
                round.parts().forEach(part -> running.add(part.cell()));
                roundsInLaunch++;
            }
        }
    }

    /**
     * Starting our own JVMs afresh counts against the budget. A user's service can take minutes to start and warm, so its starts
     * have a second budget of the same length.
     *
     * @param minForks the fewest sets of JVMs that the finalists get
     */
    public static List<Standing> standings(
            List<QuestionData> questions, int minForks, double spent, double budget, boolean startsCount) {
        List<RaceStep> steps = questions.stream().map(RaceStep::new).toList();
        double starting = steps.stream().mapToDouble(RaceStep::secondsStarting).sum();
        double left = budget - spent - (startsCount ? starting : 0);
        long asked = questions.stream()
                .filter(question -> question.rivals().cells().size() > 1)
                .count();
        return steps.stream()
                .map(step -> {
                    // Sorting out the equals of a decided question must not starve the other questions.
                    double spare = step.decided && asked > 1
                            ? budget / 2 / (double) asked - step.question.seconds() - step.secondsStarting()
                            : budget;
                    return step.standing(
                            minForks,
                            Math.min(spare, left),
                            Math.min(spare, startsCount ? left : budget - starting),
                            budget - spent);
                })
                .toList();
    }

    private Standing standing(int minForks, double secondsToMeasure, double secondsToStart, double budgetLeft) {
        List<Integer> cells = question.rivals().cells();
        List<Integer> failed = cells.stream().filter(question::hasFailed).toList();
        List<Integer> fresh = cells.stream()
                .filter(cell -> cells.size() > 1 && !failed.contains(cell) && !question.isThreadBound(cell))
                .filter(cell -> question.figure(cell).size() < (budgetLeft > 0 ? minRounds : Noise.MIN_ROUNDS))
                .filter(cell -> budgetLeft > 0 || roundsTried(cell) < Noise.MIN_ROUNDS)
                .toList();
        List<Series> finalists = ranking.ranked().stream().filter(this::staysIn).toList();
        List<Integer> racing = Stream.concat(fresh.stream(), finalists.stream().map(Series::cell))
                .distinct()
                .toList();
        Next next;
        if (!fresh.isEmpty()) {
            next = rounds.isEmpty() || fresh.stream().anyMatch(running::contains) ? Next.ROUND : Next.FORK;
        } else if (finalists.size() > 1 && (roundsInLaunch < minRounds || launches() < minForks) && minForks > 1) {
            next = budgetLeft <= 0 ? Next.DONE : roundsInLaunch < minRounds ? Next.ROUND : Next.FORK;
        } else {
            next = next(finalists, secondsToMeasure, secondsToStart);
        }
        OptionalDouble maxLoss = Stream.concat(
                        ranking.ranked().stream().limit(1),
                        ranking.ranked().stream().filter(ranking::isGoodEnough).limit(1))
                .mapToDouble(ranking::maxLoss)
                .filter(loss -> question.allTookPart() && Double.isFinite(loss))
                .min();
        return new Standing(
                question.rivals(),
                racing,
                cells.stream()
                        .filter(cell -> cells.size() > 1 && !racing.contains(cell) && !failed.contains(cell))
                        .toList(),
                failed,
                finalists.isEmpty() ? OptionalInt.empty() : OptionalInt.of(leader().cell()),
                maxLoss,
                decided,
                rounds.size(),
                next);
    }

    private Next next(List<Series> finalists, double secondsToMeasure, double secondsToStart) {
        List<Series> open = finalists.stream()
                .skip(1)
                .filter(cell ->
                        decided ? !ranking.isGoodEnough(cell) : !isResolved(cell, ranking.noise(leader(), cell)))
                .toList();
        if (open.isEmpty() && decided && finalists.size() > 1 && !ranking.isGoodEnough(leader())) {
            open = finalists.subList(1, finalists.size());
        }
        double roundSeconds = open.isEmpty()
                ? 0
                : last().seconds() / Math.max(1, last().parts().size()) * finalists.size();
        if (open.isEmpty() || roundSeconds > secondsToMeasure) {
            return Next.DONE;
        }
        List<Integer> cells = finalists.stream().map(Series::cell).toList();
        double startSeconds = ranking.rule().jvms().secondsToStart(cells);
        boolean canFork =
                startSeconds > 0 && startSeconds <= secondsToStart && minRounds * roundSeconds <= secondsToMeasure;
        if (roundsInLaunch < minRounds) {
            return Next.ROUND;
        } else if (!running.containsAll(cells)) {
            return canFork ? Next.FORK : decided ? Next.DONE : Next.ROUND;
        }
        // Fresh JVMs help only where their difference is a good part of the noise, and as many rounds again would not
        // do.
        Predicate<Series> needsJvms = cell -> {
            Noise noise = ranking.noise(leader(), cell);
            return noise.perLaunch() >= noise.perRound() / roundsInLaunch / 2
                    && !isResolved(cell, noise.after(roundsInLaunch, 0));
        };
        if (decided
                && open.stream()
                        .allMatch(cell -> isResolved(cell, ranking.noise(leader(), cell))
                                && ranking.needsMoreLaunches(leader(), cell))) {
            // Rounds have shown a small gap, which only fresh JVMs can confirm.
            return canFork ? Next.FORK : Next.DONE;
        }
        boolean paidOff = roundsInLaunch * roundSeconds >= MEASURING_FOR_STARTING * startSeconds;
        return canFork && paidOff && open.stream().anyMatch(needsJvms) ? Next.FORK : Next.ROUND;
    }

    /** Whether, with this noise, the cell would no longer hold up the question. */
    private boolean isResolved(Series cell, Noise noise) {
        return decided
                ? ranking.mostBehind(cell, leader(), noise) <= ranking.tolerance()
                        || ranking.gap(leader(), cell) > ranking.halfInterval(leader(), cell, noise)
                : ranking.mostBehind(leader(), cell, noise) <= ranking.tolerance();
    }

    private boolean staysIn(Series cell) {
        if (cell.cell() == leader().cell()) {
            return true;
        }
        Noise noise = ranking.noise(leader(), cell);
        if (!running.contains(cell.cell())) {
            // It would need a JVM again, which is worth it only if it may still be the better choice.
            return ranking.mostBehind(leader(), cell, noise) > ranking.tolerance();
        }
        boolean printable = noise.standardError() <= PRINTABLE_ERROR || cell.size() >= PRINTABLE_ROUNDS;
        return !printable || !ranking.isAhead(leader(), cell);
    }

    /** An estimate of the time that went into starting JVMs for cells that had already run. */
    private double secondsStarting() {
        List<Series> cells = ranking.ranked();
        return IntStream.iterate(2, nth -> nth + 1)
                .mapToObj(nth -> cells.stream()
                        .filter(cell -> cell.launches().length >= nth)
                        .map(Series::cell)
                        .toList())
                .takeWhile(restarted -> !restarted.isEmpty())
                .mapToDouble(ranking.rule().jvms()::secondsToStart)
                .sum();
    }

    /** Also counts the rounds in which none of the cell's turns could be counted. */
    private long roundsTried(int cell) {
        return rounds.stream()
                .flatMap(round -> round.parts().stream())
                .filter(part -> part.cell() == cell)
                .count();
    }

    private int launches() {
        return leader().launches().length;
    }

    private Series leader() {
        return ranking.ranked().get(0);
    }

    private Round last() {
        return rounds.get(rounds.size() - 1);
    }
}
