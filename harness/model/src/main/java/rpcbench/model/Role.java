package rpcbench.model;

import com.fasterxml.jackson.annotation.JsonValue;
import rpcbench.core.Words;

/** What a process is for. */
public enum Role {
    PROVIDER,
    CONSUMER;

    @JsonValue
    @Override
    public String toString() {
        return Words.of(this);
    }
}
