package rpcbench.analysis;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.analysis.verdict.Doubt;

/**
 * The doubts about each comparison of two cells of a run.
 *
 * @param questions for each cell, the sustained load of its question
 */
public record RunDoubts(List<CellDoubts> cells, Map<Integer, SustainedRace> questions) {
    List<Doubt> between(int candidate, int reference) {
        SustainedRace own = requireNonNull(questions.get(candidate));
        return Stream.concat(
                        cells.get(candidate).against(cells.get(reference)).stream(),
                        own.equals(questions.get(reference))
                                ? own.doubts(candidate, reference).stream()
                                : Stream.empty())
                .toList();
    }

    /** Why sustained load rules the cell out, as a clause. */
    Optional<String> sustainedLoss(int cell) {
        return requireNonNull(questions.get(cell)).lossOf(cell);
    }
}
