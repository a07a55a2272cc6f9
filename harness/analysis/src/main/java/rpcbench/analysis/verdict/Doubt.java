package rpcbench.analysis.verdict;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonValue;
import rpcbench.core.Words;

/**
 * A reason why the figures may not mean what they seem to.
 *
 * @param evidence what was seen, as a clause that can follow "because"
 */
public record Doubt(Kind kind, @JsonIgnore Bias bias, String evidence) {
    /** What is in doubt. */
    public enum Kind {
        /** The load is too light to tell rivals apart. */
        LIGHT_LOAD,
        GENERATOR_LIMIT,
        NOT_WARM,
        /** Sustained load is missing, or it disagrees with short measurements. */
        SUSTAINED_LOAD,
        MEMORY_GROWTH,
        STALL,
        FAILED_REQUESTS,
        FEW_SAMPLES,
        /** Part of the service cannot be seen. */
        UNSEEN;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /** Which way it can have moved the result. */
    public enum Bias {
        FOR_CANDIDATE,
        AGAINST_CANDIDATE,
        EITHER_WAY
    }

    /** A claim stands if the doubt can only have worked against it. */
    boolean binds(Verdict.Outcome measured) {
        return switch (measured) {
            case BETTER, GOOD_ENOUGH -> bias != Bias.AGAINST_CANDIDATE;
            case WORSE -> bias != Bias.FOR_CANDIDATE;
            case DIFFERENT -> false;
            case UNDECIDED -> true;
        };
    }
}
