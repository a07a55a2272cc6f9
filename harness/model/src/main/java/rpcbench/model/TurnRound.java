package rpcbench.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One round in which the rivals of one question took short turns. It is one sample of each.
 *
 * @param round counted apart from the rounds of whole windows
 * @param launch the set of JVMs that it ran on
 * @param startMillis when it began, on the harness's clock
 * @param seconds how long the whole round took, which counts against the budget
 * @param sliceMillis the length of one turn
 * @param nextRequest the first request number that the run had not used at its end
 */
public record TurnRound(
        int fork,
        int round,
        int launch,
        long startMillis,
        double seconds,
        double sliceMillis,
        List<Part> cells,
        @Nullable Long nextRequest) {

    /**
     * All the turns of one cell in the round, added up.
     *
     * @param ok the correct replies, of all its drivers
     * @param seconds the time in which they arrived, where drivers that ran together count once
     */
    public record Part(int cell, long ok, long failed, double seconds) {
        public double throughput() {
            return ok == 0 ? 0 : ok / seconds;
        }
    }

    /** The stem of its file's name. A cell belongs to one question, so the first cell tells the questions apart. */
    public String id() {
        return TrialRecord.id(cells.stream().mapToInt(Part::cell).min().orElseThrow(), fork, round);
    }
}
