package rpcbench.model.tune;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import rpcbench.core.Words;
import rpcbench.model.Extras;

/**
 * One comparison of a search for better settings. It holds all that its own steps and its result depend on.
 *
 * @param reference the best so far, or for a confirmation today's settings. In the first stage it is the candidate too
 * @param window the shortest window of a trial
 */
public record Stage(Kind kind, Side reference, Side candidate, Duration window, int fewestRounds, int mostRounds) {
    /** Marks the check trial that is stored once a stage's candidate has been inspected, or needs no inspection. */
    public static final Extras.Field<Boolean> INSPECTED = new Extras.Field<>("inspected", Boolean.class);

    /** Why a stage is run. */
    public enum Kind {
        /** Measures today's settings alone, to find what limits them. */
        TODAY,
        /** Starts a new candidate beside the best so far, whose process keeps running. */
        TRY,
        /** The same two on fresh processes, since what was seen may belong to one process. */
        REPEAT,
        /** The winner against today's settings, on fresh processes. */
        CONFIRM;

        public boolean isFresh() {
            return this != TRY;
        }

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /**
     * A cell, with what was last measured of it.
     *
     * @param callers 0 if it has not been measured
     * @param rate its throughput, or its capacity under the objective
     * @param missedRate the lowest rate that missed the objective; without one, the same as the rate
     */
    public record Side(int cell, int callers, double rate, double missedRate) {
        public static Side unmeasured(int cell) {
            return new Side(cell, 0, 0, 0);
        }

        public boolean isMeasured() {
            return callers > 0;
        }
    }

    /** The reference first. */
    public List<Integer> cells() {
        return Stream.of(reference.cell(), candidate.cell()).distinct().toList();
    }
}
