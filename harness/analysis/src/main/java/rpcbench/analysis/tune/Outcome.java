package rpcbench.analysis.tune;

import com.fasterxml.jackson.annotation.JsonValue;
import rpcbench.core.Words;

/** How a stage ended for its candidate. */
public enum Outcome {
    PENDING,
    /** Today's settings have been measured. They have no rival yet. */
    MEASURED,
    GAIN,
    NO_GAIN,
    WORSE,
    /** The noise or a doubt hides the answer. */
    UNDECIDED,
    /** The setting did not reach the service. */
    NOT_APPLIED,
    /** It gained nothing, and no class of the service names it. */
    NOT_READ,
    DIFFERENT_ANSWERS,
    /** Some values in the answers differ, and may only belong to one process. */
    ANSWERS_UNCLEAR,
    FAILED;

    @JsonValue
    @Override
    public String toString() {
        return Words.of(this);
    }
}
