package rpcbench.wire.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.Json;
import tools.jackson.databind.JsonNode;

/** A call when it has a method, otherwise the reply to the call with the same id. */
record Message(
        long id,
        @Nullable String method,
        @Nullable JsonNode value,
        @Nullable String error) {
    /** Sets messages apart from whatever else a JVM or a login shell prints. */
    private static final String MARK = "@rpcbench ";

    static final Message GOODBYE = new Message(-1, null, null, null);

    /** Passes any other text of the line to {@code noise}. */
    static Optional<Message> parse(String line, Consumer<String> noise) {
        int mark = line.indexOf(MARK);
        if (mark != 0) {
            noise.accept(mark < 0 ? line : line.substring(0, mark));
        }
        return mark < 0
                ? Optional.empty()
                : Optional.of(Json.MAPPER.readValue(line.substring(mark + MARK.length()), Message.class));
    }

    void writeTo(OutputStream out) throws IOException {
        byte[] line = (MARK + Json.MAPPER.writeValueAsString(this) + "\n").getBytes(UTF_8);
        synchronized (out) {
            out.write(line);
            out.flush();
        }
    }
}
