package rpcbench.analysis.decide;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The one rule that says which of some cells is better. Each cell is bounded against the best of the others (Hsu's
 * method), with noise that is pooled over the cells.
 */
public final class Ranking {
    /** A race looks at its figures after every round, and so has more chances to be wrong. Set by simulation. */
    private static final double EXTRA_CHANCES = 3;

    /** The same for an interval, which can be crossed on either side and at any time. */
    private static final double REPEATED_LOOKS = 2.5;

    /** Comparisons that share a cell err together, so n of them count as about n to this power (Dunnett, Tukey). */
    private static final double CORRELATED = 0.87;

    /** Now and then two JVMs differ by far more than usual, so a gap below this is believed only from several launches. */
    private static final double SMALL_GAP = Math.log(1.1);

    private static final int LAUNCHES_FOR_A_SMALL_GAP = 3;

    private final Rule rule;
    private final List<Series> ranked;
    private final Map<Long, Noise> noises = new HashMap<>();
    private final Map<Integer, Integer> neighbours = new HashMap<>();
    private final PooledNoise pooled;

    /**
     * How cells are judged.
     *
     * @param within the loss that does not matter
     * @param race whether the figures were looked at after every round
     * @param adjusted whether the figures were adjusted for the rounds that they are from
     */
    public record Rule(Metric metric, double within, boolean race, boolean adjusted, Jvms jvms) {}

    /** Cells without a good reply are left out. */
    public Ranking(Rule rule, List<Series> cells) {
        this.rule = rule;
        ranked = cells.stream()
                .filter(cell -> cell.figure() > 0)
                .sorted(Comparator.comparingDouble(cell -> -rule.metric().score(cell.figure())))
                .toList();
        pooled = PooledNoise.ofNeighbours(ranked);
    }

    public Rule rule() {
        return rule;
    }

    /** Best first. */
    public List<Series> ranked() {
        return ranked;
    }

    /** The gap in scores that does not matter. */
    public double tolerance() {
        return rule.metric().gap(rule.within());
    }

    /** How far a's score is above b's. */
    public double gap(Series a, Series b) {
        return rule.metric().score(a.figure()) - rule.metric().score(b.figure());
    }

    public Noise noise(Series a, Series b) {
        long pair = ((long) Math.min(a.cell(), b.cell()) << Integer.SIZE) + Math.max(a.cell(), b.cell());
        return noises.computeIfAbsent(
                pair, key -> Noise.between(a, b, rule.jvms().between(a.cell(), b.cell()), pooled, rule.adjusted()));
    }

    /** The 95% bound on what the cell loses against the best, as a fraction; infinite with too few rounds. */
    public double maxLoss(Series cell) {
        double most = ranked.stream()
                .filter(other -> other.cell() != cell.cell())
                .mapToDouble(other -> Math.max(
                        mostBehind(cell, other, noise(cell, other)),
                        needsMoreLaunches(cell, other) ? Math.min(tolerance(), SMALL_GAP - gap(cell, other)) : 0))
                .reduce(0, Math::max);
        return Double.isFinite(most) ? rule.metric().loss(most) : most;
    }

    /** Whether the cell's {@link #maxLoss} does not matter. */
    public boolean isGoodEnough(Series cell) {
        return ranked.stream()
                .allMatch(other ->
                        other.cell() == cell.cell() || mostBehind(cell, other, noise(cell, other)) <= tolerance());
    }

    /** The most that a cell's score can be below another's, if their gap has this noise. */
    public double mostBehind(Series cell, Series other, Noise noise) {
        return gap(other, cell)
                + noise.margin(Math.pow(neighbours(ranked.isEmpty() ? other : ranked.get(0)), CORRELATED)
                        + (rule.race() ? EXTRA_CHANCES : 0));
    }

    /** Half the interval of the gap between two cells, wide enough that equal cells rarely seem to differ. */
    public double halfInterval(Series a, Series b, Noise noise) {
        int others = neighbours(gap(a, b) >= 0 ? a : b);
        return noise.margin(2 * (rule.race() ? REPEATED_LOOKS : 1) * Math.pow(others * (others + 1) / 2.0, CORRELATED));
    }

    /** Whether a is shown to be ahead of b, by however little. */
    public boolean isAhead(Series a, Series b) {
        return gap(a, b) > halfInterval(a, b, noise(a, b)) && !needsMoreLaunches(a, b);
    }

    /** Whether their gap is so small that one unusual JVM could be its cause. It is false if none can be started again. */
    public boolean needsMoreLaunches(Series a, Series b) {
        return Math.abs(gap(a, b)) < SMALL_GAP
                && Math.min(a.launches().length, b.launches().length) < LAUNCHES_FOR_A_SMALL_GAP
                && rule.jvms().between(a.cell(), b.cell()) > 0
                && rule.jvms().secondsToStart(List.of(a.cell(), b.cell())) > 0;
    }

    /** Whether a is shown to be ahead of b, and was measured ahead by more than the loss that does not matter. */
    public boolean beats(Series a, Series b) {
        return gap(a, b) > tolerance() && isAhead(a, b);
    }

    /** How many cells are close enough to be mistaken for this one, and at least 1. Far ones add no risk. */
    private int neighbours(Series cell) {
        return neighbours.computeIfAbsent(cell.cell(), key -> (int) Math.max(
                1,
                ranked.stream()
                        .filter(other -> other.cell() != cell.cell())
                        .filter(other -> Math.abs(gap(cell, other))
                                <= tolerance() + 2 * noise(cell, other).standardError())
                        .count()));
    }
}
