package rpcbench.analysis;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.MetricChange.Figure;
import rpcbench.analysis.MetricChange.Weight;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.core.Units;
import rpcbench.model.CheckLoad;
import rpcbench.model.HostRecord;
import rpcbench.model.LoadResult;
import rpcbench.model.RequestCounts;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;

/**
 * How a candidate did against a reference under load without a break. Short turns are blind to a service that rests between
 * them: its rate limiter refills, its queue drains, and its periodic stop passes unseen. So both are also loaded at the same time.
 *
 * <p>Where they then compete for cores or a database, neither has its full load, and the one with more busy threads gets the larger
 * share. There each also runs alone, and a loss is believed only if long windows of each alone show it.
 *
 * @param isShort whether the least load that any pass needs is still missing
 * @param next the load that would settle it; absent if it is settled
 * @param requests of the reference and of the candidate, in the windows that are believed
 */
public record SustainedLoad(
        List<MetricChange> checks,
        @Nullable MemoryGrowth memory,
        double seconds,
        boolean isShort,
        @Nullable CheckLoad next,
        List<RequestCounts> requests) {
    private static final double USUAL_SECONDS = 60;
    private static final int USUAL_WINDOWS = 6;

    /** Below the length of a soak, which keeps a journal. */
    private static final double LONGEST_WINDOW_SECONDS = 25;

    /** The variances between two processes of one build. A tail differs more, and by up to its tolerance without a cause. */
    private static final double THROUGHPUT_VARIANCE = 0.03 * 0.03;

    private static final double TAIL_VARIANCE = 0.08 * 0.08;
    private static final double TAIL_TOLERANCE = 0.3;

    /** How far a machine's speed may move between two windows. */
    private static final double DRIFT = 0.15;

    /** Two services that share nothing each keep all of their throughput, which adds up to 2. */
    private static final double COMPETING = 1.5;

    private static final double FULL_HOST = 0.85;

    /**
     * Reads it from the check trials that both cells took part in.
     *
     * @param cells the reference and the candidate
     * @param tailAlwaysCounts false if a candidate that carries more may have a longer tail
     */
    public static SustainedLoad of(Run run, List<Integer> cells, double tolerance, boolean tailAlwaysCounts) {
        Plan plan = run.header().plan();
        List<TrialRecord> together = run.checkTrials(CheckLoad.TOGETHER, cells);
        double seconds = seconds(together) / cells.size();
        double timesUsual = seconds / usualSeconds(plan) + 1e-3;
        MemoryGrowth memory = MemoryGrowth.of(together, cells.get(0), cells.get(1), usualSeconds(plan) * 0.999)
                .orElse(null);
        List<MetricChange> checks = checks(plan, together, cells, tolerance, tailAlwaysCounts);
        List<TrialRecord> believed = together;
        CheckLoad next = timesUsual < 1 || checks.stream().anyMatch(MetricChange::isOpen) ? CheckLoad.TOGETHER : null;
        if (compete(run, together, cells)) {
            List<TrialRecord> alone = run.checkTrials(CheckLoad.ALONE, cells);
            believed = alone;
            boolean suspect = Stream.concat(
                            checks.stream(),
                            checks(plan, alone, cells, tolerance + DRIFT, false).stream()
                                    .limit(1))
                    .anyMatch(MetricChange::isPastTolerance);
            if (suspect && alone.size() > Noise.MIN_ROUNDS * cells.size()) {
                checks = checks(plan, alone, cells, tolerance, tailAlwaysCounts);
                next = checks.stream().anyMatch(MetricChange::isOpen) ? CheckLoad.ALONE : null;
            } else if (suspect || alone.isEmpty()) {
                // A loss that may be noise first gets half as much load again, which costs less than long windows of
                // each alone.
                next = next != null && timesUsual < 1.5 ? CheckLoad.TOGETHER : CheckLoad.ALONE;
                checks = checks.stream()
                        .map(check -> suspect ? check.withWeight(Weight.INFORMATIVE) : check)
                        .toList();
            }
        }
        if (timesUsual < 1 || (memory != null && memory.outcome() == Outcome.UNDECIDED)) {
            next = CheckLoad.TOGETHER;
        }
        return new SustainedLoad(checks, memory, seconds, timesUsual < 1, next, requests(believed, cells));
    }

    /** The length of the next windows of this kind. They grow, so that they do not keep step with a periodic stop. */
    public static Duration nextWindow(Run run, CheckLoad load, List<Integer> cells) {
        double soFar = seconds(run.checkTrials(load, cells)) / cells.size();
        double shortest = usualSeconds(run.header().plan()) / USUAL_WINDOWS;
        double grown = load == CheckLoad.ALONE ? 2.5 * soFar : soFar / 4;
        return Duration.ofMillis(Math.round(1000 * Math.min(LONGEST_WINDOW_SECONDS, Math.max(shortest, grown))));
    }

    /** How long rivals are loaded together if nothing is in doubt. */
    public static double usualSeconds(Plan plan) {
        return Math.min(USUAL_SECONDS, Units.seconds(plan.budget()) / 2);
    }

    /** The time that all of a run's check trials took. */
    public static double secondsSpent(Run run) {
        return run.checkTrials().stream().collect(Collectors.groupingBy(TrialRecord::round)).values().stream()
                .mapToDouble(round -> seconds(round)
                        / (round.get(0).extras().get(CheckLoad.FIELD).equals(Optional.of(CheckLoad.ALONE))
                                ? 1
                                : round.size()))
                .sum();
    }

    public boolean leaks() {
        return memory != null && memory.outcome() == Outcome.WORSE;
    }

    /** Empty once it is settled, whichever way. The arguments name the two cells. */
    public List<Doubt> doubts(String candidate, String reference) {
        if (next == null) {
            return List.of();
        } else if (!isShort && memory != null && memory.outcome() == Outcome.UNDECIDED) {
            return List.of(new Doubt(
                    Doubt.Kind.MEMORY_GROWTH, Doubt.Bias.FOR_CANDIDATE, memory.describe(candidate, reference)));
        }
        String evidence = checks.stream()
                .filter(check -> !isShort && check.isPastTolerance())
                .findFirst()
                .map(check -> describe(check, candidate, reference) + ", which is neither confirmed nor ruled out")
                .orElse("there was too little sustained load");
        return List.of(new Doubt(Doubt.Kind.SUSTAINED_LOAD, Doubt.Bias.FOR_CANDIDATE, evidence));
    }

    static String describe(MetricChange check, String candidate, String reference) {
        return "the %s of %s was %s %s, against %s for %s"
                .formatted(
                        check.figure().words(),
                        candidate,
                        Units.figure(check.next()),
                        check.figure().unit(),
                        Units.figure(check.base()),
                        reference);
    }

    /** Throughput first, and then the tail. */
    private static List<MetricChange> checks(
            Plan plan, List<TrialRecord> windows, List<Integer> cells, double tolerance, boolean tailAlwaysCounts) {
        int base = cells.get(0);
        int next = cells.get(1);
        Series baseRate = Series.ofThroughput(base, windows, plan);
        Series nextRate = Series.ofThroughput(next, windows, plan);
        boolean tailCounts = tailAlwaysCounts || nextRate.figure() <= (1 + tolerance) * baseRate.figure();
        return Stream.of(
                        MetricChange.between(
                                Figure.SUSTAINED_THROUGHPUT,
                                baseRate,
                                nextRate,
                                THROUGHPUT_VARIANCE,
                                false,
                                tolerance,
                                Weight.COARSE),
                        MetricChange.between(
                                        plan.cells().get(base).isOpenLoop() ? Figure.SUSTAINED_P99 : Figure.P99,
                                        Series.ofPercentile(base, windows, 99),
                                        Series.ofPercentile(next, windows, 99),
                                        TAIL_VARIANCE,
                                        false,
                                        Math.max(tolerance, TAIL_TOLERANCE),
                                        Weight.COARSE)
                                .filter(tail -> tailCounts))
                .flatMap(Optional::stream)
                .toList();
    }

    private static boolean compete(Run run, List<TrialRecord> together, List<Integer> cells) {
        Plan plan = run.header().plan();
        if (plan.cells().get(cells.get(0)).isOpenLoop()) {
            return together.stream()
                            .mapToDouble(trial -> trial.hosts().stream()
                                    .mapToDouble(HostRecord::cpuBusy)
                                    .max()
                                    .orElse(0))
                            .average()
                            .orElse(0)
                    >= FULL_HOST;
        }
        return !together.isEmpty()
                && cells.stream()
                                .mapToDouble(cell -> Series.ofThroughput(cell, together, plan)
                                                .figure()
                                        / Series.ofThroughput(cell, run.trials(), plan)
                                                .figure())
                                .sum()
                        < COMPETING;
    }

    private static List<RequestCounts> requests(List<TrialRecord> windows, List<Integer> cells) {
        return cells.stream()
                .map(cell -> Traffic.of(
                                windows.stream()
                                        .filter(trial -> trial.cell() == cell)
                                        .toList(),
                                0)
                        .requests())
                .toList();
    }

    private static double seconds(List<TrialRecord> windows) {
        return windows.stream()
                .flatMap(trial -> trial.drivers().stream().limit(1))
                .mapToDouble(LoadResult::seconds)
                .sum();
    }
}
