package rpcbench.load.protocol;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Json;
import tools.jackson.databind.JsonNode;

/**
 * What a reply must hold, beyond being a success in its protocol.
 *
 * @param statuses which HTTP statuses are ok
 * @param expected each must hold
 * @param printer given each decoded reply
 */
public record ReplyCheck(
        IntPredicate statuses,
        List<Expectation> expected,
        @Nullable Consumer<String> printer) {
    public static final ReplyCheck NONE = new ReplyCheck(status -> status / 100 == 2, List.of(), null);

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
        JsonNode reply = expected.isEmpty()
                ? Json.MAPPER.missingNode()
                : Expectation.Value.of(body).json();
        JsonNode text = Json.MAPPER.stringNode(body.strip());
        for (Expectation each : expected) {
            boolean whole = each.pointer().matches();
            Optional<String> failure = each.failure(whole && reply.isMissingNode() ? text : reply);
            if (failure.isPresent()) {
                fail(
                        replies,
                        id,
                        !whole && reply.isMissingNode()
                                ? "the reply is not as expected, and is not JSON"
                                : failure.get());
                return;
            }
        }
        replies.succeeded(id, bytes);
    }

    /** The same for a body that cannot be decoded, which is a failure only if something is expected of it. */
    void finishUnreadable(ReplyListener replies, long id, long bytes, String reason) {
        show("(" + reason + ")");
        if (expected.isEmpty()) {
            replies.succeeded(id, bytes);
        } else {
            replies.failed(id, FailureKind.BAD_REPLY, reason);
        }
    }

    private void judge(ReplyListener replies, long id, long bytes, JsonNode reply) {
        for (Expectation each : expected) {
            Optional<String> failure = each.failure(reply);
            if (failure.isPresent()) {
                fail(replies, id, failure.get());
                return;
            }
        }
        replies.succeeded(id, bytes);
    }

    private static void fail(ReplyListener replies, long id, String reason) {
        replies.failed(id, FailureKind.BAD_REPLY, reason + "; see the reply with --once");
    }
}
