package rpcbench.analysis;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.decide.Series;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;

/**
 * The cells that run under the same conditions, and so compete.
 *
 * @param label the settings that set these conditions apart from the run's others
 * @param ranked best first; cells that cannot be chosen come after all those that can
 * @param byLatency at a set rate every cell that keeps up has the same throughput, so the tail decides
 * @param recommendation absent for a cell without rivals, and where no cell can be chosen
 */
public record Question(
        String label,
        List<CellResult> ranked,
        boolean byLatency,
        @Nullable Recommendation recommendation) {
    private static final Comparator<CellResult> BY_FIGURE = Comparator.comparing((CellResult cell) -> !cell.isClean())
            .thenComparingDouble(cell -> -cell.total().throughput());

    /** The load that a cell carries, as opposed to the setup that it tries. */
    public static Settings loadOf(Settings cell) {
        return cell.only(Rivals::isLoad);
    }

    public static Question alone(CellResult cell) {
        return new Question(cell.label(), List.of(cell), cell.settings().isOpenLoop(), null);
    }

    /** Of cells that cannot be told apart with any confidence. They are in the order of their figures. */
    public static Question unranked(Rivals rivals, List<CellResult> cells) {
        return new Question(
                rivals.condition(),
                rivals.cells().stream().map(cells::get).sorted(BY_FIGURE).toList(),
                rivals.byLatency(),
                null);
    }

    static Question of(Run run, QuestionData data, List<CellResult> cells, RunDoubts doubts) {
        List<Integer> best = data.ranking().ranked().stream().map(Series::cell).toList();
        List<CellResult> ranked = Stream.concat(
                        best.stream().map(cells::get),
                        data.rivals().cells().stream()
                                .filter(cell -> !best.contains(cell))
                                .map(cells::get)
                                .sorted(BY_FIGURE))
                .toList();
        return new Question(
                data.rivals().condition(),
                ranked,
                data.rivals().byLatency(),
                Recommender.of(
                                run,
                                data,
                                cells,
                                doubts,
                                ranked.stream().map(CellResult::index).toList())
                        .orElse(null));
    }

    /** The recommended cell, or without a recommendation the first. */
    public CellResult leader() {
        return ranked.stream()
                .filter(cell -> recommendation == null || cell.index() == recommendation.cell())
                .findFirst()
                .orElseThrow();
    }

    /** Of two of its cells, in the figure that ranks them. They have one driver, so there is a ratio of tails. */
    public Ratio rankingRatio(Comparison pair) {
        return byLatency() ? requireNonNull(pair.p99()) : pair.throughput();
    }
}
