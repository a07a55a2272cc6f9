package rpcbench.analysis.concurrency;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import rpcbench.model.LoadChoice.Level;
import rpcbench.model.LoadChoice.Reading;

/**
 * What some rivals carried as their callers were doubled, and the number at which to compare them.
 *
 * @param levels from the lightest load; at least one
 */
public record LoadLevels(List<Level> levels) {
    private static final double GAIN = 1.1;
    private static final double NEW_FAILURES = 0.01;

    /** Short windows can differ by this much by chance. */
    private static final double NOTICEABLE = 0.04;

    /** Whether twice the callers are worth a try. */
    public boolean isRising() {
        return levels.size() == 1 ? last().readings().stream().anyMatch(each -> each.throughput() > 0) : gainers() > 0;
    }

    /** Whether the cell gained from the last doubling. */
    boolean gained(int cell) {
        return count((before, after) -> after.cell() == cell && gains(before, after)) > 0;
    }

    /** The first load that added nothing, unless it did harm, or the lightest load was already enough or shows more. */
    public int chosen() {
        return (hidesSlowerCalls(heavy()) ? levels.get(0) : heavy()).concurrency();
    }

    /** The lightest and the heavy load, if the lightest seems to show more. Noise in single windows can look the same. */
    public List<Integer> toRepeat() {
        return hidesSlowerCalls(heavy()) ? List.of(levels.get(0).concurrency(), heavy().concurrency()) : List.of();
    }

    private Level heavy() {
        int size = levels.size();
        if (size == 1 || (size == 2 && gainers() == 0)) {
            return levels.get(0);
        }
        boolean didHarm = gainers() == 0
                && count((before, after) -> failsMore(before, after) || GAIN * after.throughput() < before.throughput())
                        > 0;
        return levels.get(size - (didHarm ? 2 : 1));
    }

    /** A rival whose calls wait longer is behind under a light load. It draws level once all share a limit, such as the CPU. */
    private boolean hidesSlowerCalls(Level heavy) {
        if (heavy.equals(levels.get(0))) {
            return false;
        }
        int slowest = levels.get(0).readings().stream()
                .min(Comparator.comparingDouble(Reading::throughput))
                .orElseThrow()
                .cell();
        double lightLoss = Math.min(loss(levels.get(0), slowest), loss(levels.get(1), slowest));
        return lightLoss > NOTICEABLE
                && heavy.readings().stream()
                        .allMatch(each -> loss(heavy, each.cell())
                                < (each.cell() == slowest ? lightLoss - NOTICEABLE : NOTICEABLE));
    }

    /** The share by which the cell is behind the best. */
    private static double loss(Level level, int cell) {
        double best =
                level.readings().stream().mapToDouble(Reading::throughput).max().orElse(0);
        return best == 0 ? 0 : 1 - reading(level, cell).map(Reading::throughput).orElse(0.0) / best;
    }

    /** How many rivals changed in this way with the last doubling. */
    private long count(BiPredicate<Reading, Reading> change) {
        return levels.size() < 2
                ? 0
                : last().readings().stream()
                        .filter(after -> reading(levels.get(levels.size() - 2), after.cell())
                                .filter(before -> change.test(before, after))
                                .isPresent())
                        .count();
    }

    private long gainers() {
        return count(LoadLevels::gains);
    }

    private static boolean gains(Reading before, Reading after) {
        return after.throughput() > GAIN * before.throughput() && !failsMore(before, after);
    }

    private static boolean failsMore(Reading before, Reading after) {
        return after.failedShare() > before.failedShare() + NEW_FAILURES;
    }

    private static Optional<Reading> reading(Level level, int cell) {
        return level.readings().stream().filter(each -> each.cell() == cell).findFirst();
    }

    private Level last() {
        return levels.get(levels.size() - 1);
    }
}
