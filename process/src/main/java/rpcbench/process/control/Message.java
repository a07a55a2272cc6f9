package rpcbench.process.control;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A call when it has a method, otherwise the reply to the call with the same id. */
record Message(
        long id,
        @Nullable String method,
        @Nullable JsonNode value,
        @Nullable String error) {
    static final Message GOODBYE = new Message(-1, null, null, null);
}
