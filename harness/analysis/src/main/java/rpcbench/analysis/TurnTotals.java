package rpcbench.analysis;

import java.util.List;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.model.RequestCounts;
import rpcbench.model.Run;
import rpcbench.model.TurnRound;

/**
 * All the short turns of one cell.
 *
 * @param sliceMs the usual length of a turn
 * @param seconds the time in which its replies were counted
 */
public record TurnTotals(double sliceMs, int rounds, double seconds, RequestCounts requests) {
    /** Absent for a cell that took none. */
    static @Nullable TurnTotals of(Run run, int cell) {
        List<TurnRound> rounds = run.turns().stream()
                .filter(round -> round.cells().stream().anyMatch(part -> part.cell() == cell))
                .toList();
        List<TurnRound.Part> parts = run.turnsOf(cell);
        return rounds.isEmpty()
                ? null
                : new TurnTotals(
                        StatUtils.percentile(
                                rounds.stream()
                                        .mapToDouble(TurnRound::sliceMillis)
                                        .toArray(),
                                50),
                        rounds.size(),
                        parts.stream().mapToDouble(TurnRound.Part::seconds).sum(),
                        new RequestCounts(
                                parts.stream().mapToLong(TurnRound.Part::ok).sum(),
                                parts.stream().mapToLong(TurnRound.Part::failed).sum()));
    }
}
