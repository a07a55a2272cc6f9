package rpcbench.analysis.decide;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.verdict.Doubt;

/**
 * The answer to one question. Cells are named by their indexes.
 *
 * @param asGood the other cells that lose no more than the plan's {@code within}
 * @param maxLoss the 95% bound on how far the cell is behind the best, as a fraction; absent below three rounds
 * @param decided whether that bound is at most {@code within}
 * @param doubts those that keep the question undecided, whatever its figures are; there is then no bound
 * @param metric {@code throughput} or {@code p99}
 * @param rivals all the cells of the question, best first
 * @param worse those that are shown to be worse than the best, or that had failures which it did not
 * @param reason why this cell was taken among equals, as a clause that can follow "because"
 * @param budgetToSettleSeconds about what budget would decide an undecided race
 * @param roundsToSettle about how many fixed rounds would; absent if that takes fresh JVMs
 * @param caveat a sentence that a reader must know, such as that a faster cell failed requests
 */
public record Recommendation(
        String question,
        int cell,
        List<Integer> asGood,
        @Nullable Double maxLoss,
        boolean decided,
        List<Doubt> doubts,
        String metric,
        List<Integer> rivals,
        List<Integer> worse,
        @Nullable String reason,
        @Nullable Lead lead,
        @Nullable Long budgetToSettleSeconds,
        @Nullable Integer roundsToSettle,
        @Nullable String caveat,
        List<SettingGap> gaps) {
    /**
     * How far the cell is ahead of the best one that is not as good.
     *
     * @param ratio how many times better it is: the quotient of their two figures, with the larger on top
     */
    public record Lead(int over, double ratio) {}

    /**
     * Two cells of one server that differ in one setting, where that setting explains most of the slow one's gap to the
     * recommended cell.
     *
     * @param ratio how many times better the fast one is than the slow one
     * @param fastToChosen the same, of the fast one against the recommended cell
     */
    public record SettingGap(String key, String server, int slow, int fast, double ratio, double fastToChosen) {}

    public boolean byLatency() {
        return metric.equals(Metric.P99.toString());
    }
}
