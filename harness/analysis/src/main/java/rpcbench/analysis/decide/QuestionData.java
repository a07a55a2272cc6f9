package rpcbench.analysis.decide;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rpcbench.model.LoadResult;
import rpcbench.model.RequestCounts;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;

/** What a run has measured for one question, and which of its cells can be chosen. */
public final class QuestionData {
    /** Where every cell fails some requests, one that fails at most this many times the lowest share can be chosen. */
    private static final double SIMILAR_FAILURES = 2;

    private final Rivals rivals;
    private final List<Round> rounds;
    private final List<Series> throughputs;
    private final List<Series> figures;
    private final Set<Integer> failed;
    private final Set<Integer> threadBound;
    private final Set<Integer> eligible;
    private final Ranking ranking;

    /**
     * @param figures the series that rank the cells
     * @param failed the cells that crashed or were miscounted
     * @param threadBound the cells that are left out of the rounds by {@link ThreadBound}
     * @param failedShares of each cell's requests
     */
    QuestionData(
            Rivals rivals,
            Ranking.Rule rule,
            List<Round> rounds,
            List<Series> throughputs,
            List<Series> figures,
            Set<Integer> failed,
            Set<Integer> threadBound,
            Map<Integer, Double> failedShares) {
        this.threadBound = threadBound;
        this.rivals = rivals;
        this.rounds = rounds;
        this.throughputs = throughputs;
        this.figures = figures;
        this.failed = failed;
        List<Integer> working = throughputs.stream()
                .filter(cell ->
                        cell.figure() > 0 && !failed.contains(cell.cell()) && !threadBound.contains(cell.cell()))
                .map(Series::cell)
                .toList();
        double lowest = working.stream()
                .mapToDouble(cell -> failedShares.getOrDefault(cell, 0.0))
                .min()
                .orElse(0);
        // Dropping requests is an easy way to be fast.
        eligible = working.stream()
                .filter(cell -> failedShares.getOrDefault(cell, 0.0) <= SIMILAR_FAILURES * lowest)
                .collect(Collectors.toSet());
        ranking = new Ranking(
                rule,
                figures.stream().filter(cell -> eligible.contains(cell.cell())).toList());
    }

    /** A miscounted cell cannot be chosen, just as one with a failed trial cannot. */
    public static QuestionData of(Run run, Rivals rivals, Jvms jvms, Set<Integer> miscounted) {
        Plan plan = run.header().plan();
        List<Round> rounds = Round.of(run, rivals.cells());
        boolean adjust = isAdjusted(plan.decision().race(), rounds);
        List<Series> throughputs = new ArrayList<>(Throughputs.of(run, rivals.cells(), rounds, adjust));
        Set<Integer> threadBound = ThreadBound.among(run, rivals.cells()).stream()
                .filter(cell -> throughputs.get(rivals.cells().indexOf(cell)).size() < Noise.MIN_ROUNDS)
                .collect(Collectors.toSet());
        throughputs.replaceAll(series -> threadBound.contains(series.cell())
                ? Throughputs.of(
                                run,
                                List.of(series.cell()),
                                Round.ofWindows(plan, run.trials(), List.of(series.cell())),
                                false)
                        .get(0)
                : series);
        Set<Integer> failed = new HashSet<>(miscounted);
        run.trials().stream().filter(trial -> trial.failure() != null).forEach(trial -> failed.add(trial.cell()));
        Map<Integer, Double> failedShares = new HashMap<>();
        rivals.cells()
                .forEach(cell -> failedShares.put(cell, requests(run, cell).failedShare()));
        return new QuestionData(
                rivals,
                new Ranking.Rule(
                        rivals.metric(),
                        plan.decision().within(),
                        plan.decision().race(),
                        adjust && !rivals.byLatency(),
                        jvms),
                rounds,
                throughputs,
                rivals.byLatency()
                        ? rivals.cells().stream()
                                .map(cell -> Series.ofPercentile(cell, run.trials(), 99))
                                .toList()
                        : throughputs,
                failed,
                threadBound,
                failedShares);
    }

    /** Of the cell's windows and short turns together. */
    public static RequestCounts requests(Run run, int cell) {
        RequestCounts total = new RequestCounts(0, 0);
        for (TrialRecord trial : run.trials()) {
            for (LoadResult driver : trial.cell() == cell ? trial.drivers() : List.<LoadResult>of()) {
                total = total.plus(new RequestCounts(driver.ok(), driver.failed()));
            }
        }
        return run.turnsOf(cell).stream()
                .map(part -> new RequestCounts(part.ok(), part.failed()))
                .reduce(total, RequestCounts::plus);
    }

    public Rivals rivals() {
        return rivals;
    }

    /** Of the cells that can be chosen. */
    public Ranking ranking() {
        return ranking;
    }

    public Series throughput(int cell) {
        return throughputs.get(rivals.cells().indexOf(cell));
    }

    /** The series that ranks the cell. */
    public Series figure(int cell) {
        return figures.get(rivals.cells().indexOf(cell));
    }

    /** Whether its throughputs differ from the plain totals of its cells' windows. */
    public boolean isAdjusted() {
        return isAdjusted(ranking.rule().race(), rounds);
    }

    private static boolean isAdjusted(boolean race, List<Round> rounds) {
        return race || rounds.stream().anyMatch(Round::isOfTurns);
    }

    public boolean isEligible(int cell) {
        return eligible.contains(cell);
    }

    /** Whether every cell has been measured or has failed. Until then the best one may be missing. */
    public boolean allTookPart() {
        return throughputs.stream().allMatch(cell -> cell.size() > 0 || failed.contains(cell.cell()));
    }

    /** Whether some cell is known to lose nothing that matters. */
    public boolean isDecided() {
        return allTookPart() && ranking.ranked().stream().anyMatch(ranking::isGoodEnough);
    }

    /** The time that its rounds took. */
    public double seconds() {
        return rounds.stream().mapToDouble(Round::seconds).sum();
    }

    public boolean hasFailed(int cell) {
        return failed.contains(cell);
    }

    public boolean isThreadBound(int cell) {
        return threadBound.contains(cell);
    }

    public List<Round> rounds() {
        return rounds;
    }
}
