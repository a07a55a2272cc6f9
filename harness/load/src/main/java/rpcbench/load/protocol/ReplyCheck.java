package rpcbench.load.protocol;

import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * What a reply must hold, beyond being a success in its protocol.
 *
 * @param statuses which HTTP statuses are ok
 * @param expected the value at each pointer, as the user typed it
 * @param printer given each decoded reply
 */
public record ReplyCheck(
        IntPredicate statuses,
        Map<JsonPointer, String> expected,
        @Nullable Consumer<String> printer) {
    public static final ReplyCheck NONE = new ReplyCheck(status -> status / 100 == 2, Map.of(), null);

    /** Decoding costs the generator CPU, so it is done only for those who ask. */
    boolean readsReply() {
        return printer != null || !expected.isEmpty();
    }

    void show(String reply) {
        if (printer != null) {
            printer.accept(reply);
        }
    }

    /** Ends a request whose reply is a success in its protocol. */
    void finish(ReplyListener replies, long id, long bytes, JsonNode reply) {
        if (printer != null) {
            show(Json.pretty(reply).strip());
        }
        judge(replies, id, bytes, reply);
    }

    /** The same for a body, which need be JSON only if something is expected of a part of it. */
    void finishText(ReplyListener replies, long id, long bytes, String body) {
        show(body);
        if (expected.size() == 1 && body.strip().equals(expected.get(JsonPointer.empty()))) {
            replies.succeeded(id, bytes);
            return;
        }
        try {
            judge(replies, id, bytes, expected.isEmpty() ? Json.MAPPER.missingNode() : Json.MAPPER.readTree(body));
        } catch (JacksonException e) {
            replies.failed(
                    id, FailureKind.BAD_REPLY, "the reply is not as expected, and is not JSON; see it with --once");
        }
    }

    /** The value that was found stays out of the message, which is stored. */
    private void judge(ReplyListener replies, long id, long bytes, JsonNode reply) {
        for (Map.Entry<JsonPointer, String> each : expected.entrySet()) {
            if (!matches(reply.at(each.getKey()), each.getValue())) {
                replies.failed(
                        id,
                        FailureKind.BAD_REPLY,
                        each.getKey() + " is not " + each.getValue() + "; see the reply with --once");
                return;
            }
        }
        replies.succeeded(id, bytes);
    }

    private static boolean matches(JsonNode found, String wanted) {
        if (found.isMissingNode() || (found.isString() && found.asString().equals(wanted))) {
            return !found.isMissingNode();
        }
        try {
            return Json.MAPPER
                    .readTree(wanted)
                    .equals((a, b) -> a.isNumber() && b.isNumber() ? sameNumber(a, b) : a.equals(b) ? 0 : 1, found);
        } catch (JacksonException plainText) {
            return false;
        }
    }

    private static int sameNumber(JsonNode a, JsonNode b) {
        return a.isIntegralNumber() && b.isIntegralNumber()
                ? a.bigIntegerValue().compareTo(b.bigIntegerValue())
                : Double.compare(a.asDouble(), b.asDouble());
    }
}
