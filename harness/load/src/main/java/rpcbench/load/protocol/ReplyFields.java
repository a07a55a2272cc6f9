package rpcbench.load.protocol;

import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** A decoded reply, or as much of it as its check needs. */
public interface ReplyFields {
    /** A missing node if the reply has nothing there. */
    JsonNode at(JsonPointer pointer);
}
