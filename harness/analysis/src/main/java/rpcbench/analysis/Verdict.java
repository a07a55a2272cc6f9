package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonValue;
import rpcbench.core.Words;

/** Which of two cells is better. */
public enum Verdict {
    A,
    B,
    UNDECIDED;

    @JsonValue
    @Override
    public String toString() {
        return Words.of(this);
    }
}
