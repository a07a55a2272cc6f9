package rpcbench.load.protocol;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.util.AsciiString;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Words;
import tools.jackson.databind.JsonNode;

/** Unary calls in gRPC's framing, which Triple shares. */
public final class GrpcAdapter extends StreamAdapter {
    private static final int PREFIX_BYTES = 5;
    private static final AsciiString STATUS = AsciiString.cached("grpc-status");
    private static final AsciiString EXCEPTION_CODE = AsciiString.cached("tri-exception-code");
    private static final List<String> STATUSES = List.of(
            "OK",
            "CANCELLED",
            "UNKNOWN",
            "INVALID_ARGUMENT",
            "DEADLINE_EXCEEDED",
            "NOT_FOUND",
            "ALREADY_EXISTS",
            "PERMISSION_DENIED",
            "RESOURCE_EXHAUSTED",
            "FAILED_PRECONDITION",
            "ABORTED",
            "OUT_OF_RANGE",
            "UNIMPLEMENTED",
            "INTERNAL",
            "UNAVAILABLE",
            "DATA_LOSS",
            "UNAUTHENTICATED");

    private final Requests<Unary> calls;
    private final Requests<Outgoing> requests;

    /** A reply is guessed to be about as large as its request. */
    private final int[] replyBytes;

    /**
     * One call.
     *
     * @param framed gives the request's frame for an id
     */
    public record Unary(
            String path, List<Map.Entry<String, String>> headers, LongFunction<ByteBuffer> framed, Reader reader) {
        /** A call whose message never changes. */
        public static Unary of(String path, List<Map.Entry<String, String>> headers, byte[] message, Reader reader) {
            ByteBuffer frame = ByteBuffer.wrap(frame(message));
            return new Unary(path, headers, id -> frame, reader);
        }
    }

    /** Ends a request whose status was OK. */
    public interface Reader {
        void finish(ReplyListener replies, long id, byte[] message) throws IOException;

        /** Triple sends what a Java method threw as a message, with the status OK and a header that says so. */
        default void threw(ReplyListener replies, long id, byte[] message) throws IOException {
            replies.failed(id, FailureKind.EXCEPTION, "the provider answered with an exception");
        }

        /** A reader that decodes the message only if the check needs it. */
        static Reader checked(ReplyCheck check, Decoder decoder) {
            return new CheckedReader(check, decoder);
        }

        /** Says which statuses and exceptions are good answers. */
        default ReplyCheck check() {
            return ReplyCheck.NONE;
        }
    }

    private record CheckedReader(ReplyCheck check, Decoder decoder) implements Reader {
        @Override
        public void finish(ReplyListener replies, long id, byte[] message) throws IOException {
            if (check.readsReply()) {
                check.finish(replies, id, PREFIX_BYTES + message.length, decoder.decode(message));
            } else {
                if (check.readsOutcome(message.length)) {
                    check.countOutcome(replies, id, decoder.top(message));
                }
                replies.succeeded(id, PREFIX_BYTES + message.length);
            }
        }
    }

    /** Reads a message as JSON. */
    public interface Decoder {
        ReplyFields decode(byte[] message) throws IOException;

        /** As much of it as {@link ReplyOutcome} reads. Missing if it has no outcome, or cannot be read. */
        JsonNode top(byte[] message);
    }

    /** The time-out is sent with each call as its deadline, unless the call has such a header of its own */
    public GrpcAdapter(Endpoint target, boolean secure, Duration timeout, Requests<Unary> calls) {

        this.calls = calls;
        replyBytes = calls.samples().stream()
                .mapToInt(call -> call.framed().apply(0).remaining() + 64)
                .toArray();
        requests = calls.map(call -> {
            Http2Headers own = headers(
                            target,
                            secure,
                            new HttpCall("POST", call.path(), call.headers(), ByteBuffer.allocate(0), ReplyCheck.NONE))
                    .set(HttpHeaderNames.CONTENT_TYPE, bytesOf("application/grpc+proto"))
                    .set(HttpHeaderNames.TE, HttpHeaderValues.TRAILERS);
            return new Outgoing(
                    own.contains("grpc-timeout")
                            ? own
                            : own.set(bytesOf("grpc-timeout"), bytesOf(timeoutHeader(timeout))),
                    call.framed());
        });
    }

    /** The value may have eight digits at most. It is rounded up, so that the server never gives up first. */
    private static String timeoutHeader(Duration timeout) {
        long millis = timeout.plusNanos(999_999).toMillis();
        return millis < 100_000_000 ? millis + "m" : (millis + 999) / 1000 + "S";
    }

    static byte[] frame(byte[] message) {
        return ByteBuffer.allocate(PREFIX_BYTES + message.length)
                .put((byte) 0)
                .putInt(message.length)
                .put(message)
                .array();
    }

    @Override
    Requests<Outgoing> requests() {
        return requests;
    }

    @Override
    int keptBytes(int request) {
        return replyBytes[request];
    }

    @Override
    void finish(ReplyListener replies, long id, Reply reply) {
        ByteBuf body = requireNonNull(reply.body);
        Integer status = reply.headers.getInt(STATUS);
        if (status == null) {
            replies.failed(
                    id,
                    FailureKind.BAD_REPLY,
                    "the reply has HTTP status " + reply.headers.status() + " and no gRPC status");
        } else if (status != 0) {
            String name = status > 0 && status < STATUSES.size() ? STATUSES.get(status) : "status " + status;
            String message = name + ": "
                    + QueryStringDecoder.decodeComponent(String.valueOf(reply.headers.get("grpc-message", ""))
                            .replaceAll("%(?!\\p{XDigit}{2})", "%25")
                            .replace("+", "%2B"));
            ReplyCheck check = calls.sample(replies.request(id)).reader().check();
            if (name.equals("RESOURCE_EXHAUSTED") && !check.goodExceptions().contains(name)) {
                replies.failed(id, FailureKind.REJECTED, message);
            } else {
                check.finishException(replies, id, reply.bytes + message.length(), name, message);
            }
        } else if (body.readableBytes() < PREFIX_BYTES || body.getInt(1) != body.readableBytes() - PREFIX_BYTES) {

            replies.failed(id, FailureKind.BAD_REPLY, "the reply is not one message");
        } else {
            try {
                Reader reader = calls.sample(replies.request(id)).reader();
                byte[] message = message(body, reply.headers);
                if (reply.headers.getInt(EXCEPTION_CODE, 0) == 0) {
                    reader.finish(replies, id, message);
                } else {
                    reader.threw(replies, id, message);
                }
            } catch (IOException | RuntimeException e) {
                replies.failed(id, FailureKind.BAD_REPLY, FailureKind.describe(e));
            }
        }
    }

    /** The first byte of a frame says whether its message is compressed. */
    private static byte[] message(ByteBuf frame, Http2Headers headers) throws IOException {
        int length = frame.readableBytes() - PREFIX_BYTES;
        if (frame.getByte(0) == 0) {
            return ByteBufUtil.getBytes(frame, PREFIX_BYTES, length);
        }
        String encoding = headers.get("grpc-encoding", "").toString();
        ByteBuf plain = new HttpBody(frame.slice(PREFIX_BYTES, length), encoding, "", List.of()).decompressed();
        if (plain == null || !encoding.matches("gzip|deflate")) {
            throw new IOException("the reply is compressed as " + Words.quote(encoding)
                    + ", and only gzip and deflate can be decoded");
        }
        return ByteBufUtil.getBytes(plain);
    }
}
