package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * What a reply must hold, beyond being a success in its protocol, and how replies are counted.
 *
 * @param statuses which HTTP statuses are ok
 * @param expected each gives what must hold for a request's number
 * @param goodExceptions the names of the exceptions that count as good answers
 * @param countBy the field by whose value replies are counted and timed
 * @param outcome absent if replies are not counted by their own result code
 * @param printer given each decoded reply
 */
public record ReplyCheck(
        IntPredicate statuses,
        List<LongFunction<Expectation>> expected,
        Set<String> goodExceptions,
        @Nullable JsonPointer countBy,
        @Nullable OutcomeCheck outcome,
        @Nullable Consumer<String> printer) {
    public static final ReplyCheck NONE =
            new ReplyCheck(status -> status / 100 == 2, List.of(), Set.of(), null, null, null);

    /** Counts replies by their outcome. It has the one that the call had when it was recorded, if that is known. */
    public record OutcomeCheck(@Nullable String recorded) {}

    /** Whether a reply of this size is searched for a {@link ReplyOutcome}. */
    boolean readsOutcome(long bytes) {
        return outcome != null && bytes <= ReplyOutcome.MAX_REPLY_BYTES;
    }

    /** Counts a reply by what it says of itself. Call it before the request is ended. */
    void countOutcome(ReplyListener replies, long id, JsonNode reply) {
        OutcomeCheck check = outcome;
        if (check != null) {
            ReplyOutcome.of(reply).ifPresent(found -> {
                replies.outcome(id, found.value());
                replies.reported(id, found, check.recorded());
            });
        }
    }

    /** Decoding costs the generator CPU, so it is done only if something needs the reply's content. */
    boolean readsReply() {
        return printer != null || needsJson();
    }

    void show(String reply) {
        if (printer != null) {
            printer.accept(reply);
        }
    }

    /** Ends a request whose reply is a success in its protocol. */
    void finish(ReplyListener replies, long id, long bytes, ReplyFields reply) {
        if (printer != null) {
            show(Json.pretty(reply.at(JsonPointer.empty())).strip());
        }
        countOutcome(replies, id, reply.at(JsonPointer.empty()));
        count(replies, id, reply);
        judge(replies, id, bytes, expectations(replies, id), any -> reply, true);
    }

    /** The same for a body, which has to be JSON only if something is expected of a part of it. */
    void finishText(ReplyListener replies, long id, long bytes, ByteBuf body, Charset charset) {
        if (printer != null) {
            show(body.toString(charset));
        }
        if (readsOutcome(body.readableBytes())) {
            countOutcome(replies, id, JsonSelection.top(body, charset, ReplyOutcome::reads));
        }
        List<Expectation> expectations = expectations(replies, id);
        List<JsonPointer> pointers = Stream.concat(
                        expectations.stream()
                                .filter(each -> !each.searchesWholeReply())
                                .map(Expectation::pointer),
                        Stream.ofNullable(countBy))
                .toList();
        JsonNode json = pointers.isEmpty() ? Json.MAPPER.missingNode() : JsonSelection.read(body, charset, pointers);
        ReplyFields text = pointer ->
                Json.MAPPER.stringNode(body.toString(charset).strip()).at(pointer);
        ReplyFields reply = json.isMissingNode() ? text : json::at;
        count(replies, id, reply);
        judge(
                replies,
                id,
                bytes,
                expectations,
                each -> each.searchesWholeReply() ? text : reply,
                !json.isMissingNode());
    }

    /** The same for a body that cannot be decoded, which is a failure only if its content is needed. */
    void finishUnreadable(ReplyListener replies, long id, long bytes, String reason) {
        show("(" + reason + ")");
        if (needsJson()) {
            replies.failed(id, FailureKind.BAD_REPLY, reason);
        } else {
            replies.succeeded(id, bytes);
        }
    }

    /** Ends a request that the service answered with an exception, or with a gRPC status. */
    void finishException(ReplyListener replies, long id, long bytes, String name, String message) {
        boolean good = goodExceptions.contains(name);
        if (good || countBy != null) {
            replies.outcome(id, name);
        }
        if (good) {
            replies.succeeded(id, bytes);
        } else {
            replies.threw(id, name, message);
        }
    }

    /** For the body of a reply that has already failed by its HTTP status. */
    void showAndCount(ReplyListener replies, long id, ByteBuf body, Charset charset) {
        if (printer != null) {
            show(body.toString(charset));
        }
        if (countBy != null) {
            count(replies, id, JsonSelection.read(body, charset, List.of(countBy))::at);
        }
    }

    private List<Expectation> expectations(ReplyListener replies, long id) {
        return expected.stream()
                .map(each -> each.apply(replies.requestNumber(id)))
                .toList();
    }

    private boolean needsJson() {
        return countBy != null || !expected.isEmpty();
    }

    private void count(ReplyListener replies, long id, ReplyFields reply) {
        if (countBy != null) {
            JsonNode found = reply.at(countBy);
            replies.outcome(
                    id,
                    found.isMissingNode()
                            ? "(missing)"
                            : found.isContainer()
                                    ? "(not a single value)"
                                    : found.isString() ? found.asString() : found.toString());
        }
    }

    private static void judge(
            ReplyListener replies,
            long id,
            long bytes,
            List<Expectation> expectations,
            Function<Expectation, ReplyFields> reply,
            boolean wasJson) {
        for (Expectation expectation : expectations) {
            Optional<String> failure = expectation.failure(reply.apply(expectation));
            if (failure.isPresent()) {
                String reason = wasJson || expectation.pointer().matches()
                        ? failure.get()
                        : "the reply is not as expected, and is not JSON";
                replies.failed(id, FailureKind.BAD_REPLY, reason + "; see the reply with --once");
                return;
            }
        }
        replies.succeeded(id, bytes);
    }
}
