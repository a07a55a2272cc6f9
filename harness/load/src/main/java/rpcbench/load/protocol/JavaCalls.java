package rpcbench.load.protocol;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.dubbo.rpc.protocol.tri.TripleCustomerProtocolWrapper.TripleResponseWrapper;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.Words;
import rpcbench.core.settings.Settings;
import rpcbench.wire.DubboSetup;
import tools.jackson.databind.JsonNode;

/** Calls of a Java interface, on Dubbo's protocol or on Triple: the built-in echo, or any other. */
public final class JavaCalls {
    /** A reply in Dubbo's protocol starts with a number that says what follows; 3 more if attachments do too. */
    private static final int EXCEPTION = 0;

    private static final int VALUE = 1;
    private static final int KINDS = 3;

    private static final Pattern SIMPLE_NAME = Pattern.compile("\\w{1,100}$");

    static {
        DubboSetup.load();
    }

    private JavaCalls() {}

    /** Reads Triple's wrapper around a serialised value. */
    private record Wrapped(DubboSerialization serial, GrpcAdapter.Reader values) implements GrpcAdapter.Reader {
        static Wrapped of(DubboSerialization serial, ReplyCheck check, View view) {
            return new Wrapped(serial, GrpcAdapter.Reader.checked(check, new GrpcAdapter.Decoder() {
                @Override
                public ReplyFields decode(byte[] message) throws IOException {
                    return view.json(serial, data(message))::at;
                }

                @Override
                public JsonNode top(byte[] message) {
                    return JavaCalls.top(view, serial, data(message));
                }
            }));
        }

        @Override
        public void finish(ReplyListener replies, long id, byte[] message) throws IOException {
            values.finish(replies, id, message);
        }

        @Override
        public void threw(ReplyListener replies, long id, byte[] message) throws IOException {
            JavaCalls.threw(replies, id, serial, data(message), check());
        }

        @Override
        public ReplyCheck check() {
            return values.check();
        }

        private static ByteBuf data(byte[] message) {
            return Unpooled.wrappedBuffer(
                    TripleResponseWrapper.parseFrom(message).getData());
        }
    }

    /** A call, and what its reply must hold. */
    public record Checked(Invocation invocation, ReplyCheck check, View view) {}

    /** Shows a returned value to its check. */
    public interface View {
        /** Shows its objects as maps, and so needs none of their classes. */
        View PLAIN = (serial, value, wanted) -> JavaCalls.json(serial.read(value), wanted);

        /** Of the fields at the top, only the wanted ones need their real values. */
        JsonNode json(DubboSerialization serial, ByteBuf value, Predicate<String> wanted) throws IOException;

        default JsonNode json(DubboSerialization serial, ByteBuf value) throws IOException {
            return json(serial, value, any -> true);
        }
    }

    static ProtocolAdapter echo(Endpoint target, Settings settings) {
        DubboSerialization serial = DubboSerialization.of(settings);
        MessageTemplate value = new MessageTemplate(settings, payload -> serial.encode(payload.value()));
        if (target.scheme() == Endpoint.Scheme.TRI) {
            MessageTemplate call = new MessageTemplate(
                    settings,
                    payload -> GrpcAdapter.frame(Invocation.echo(payload).tripleMessage(serial)));
            return new GrpcAdapter(
                    target,
                    false,
                    settings.driverTimeout(),
                    Requests.of(new GrpcAdapter.Unary(
                            Invocation.echo(call.payload(0)).triplePath(),
                            List.of(),
                            id -> ByteBuffer.wrap(call.stamped(id)),
                            (replies, id, message) -> endEcho(
                                    replies,
                                    id,
                                    message.length,
                                    Arrays.equals(
                                            value.stamped(id),
                                            TripleResponseWrapper.parseFrom(message)
                                                    .getData())))));
        }
        MessageTemplate call =
                new MessageTemplate(settings, payload -> DubboAdapter.frame(Invocation.echo(payload), serial));
        ByteBuf plain = Unpooled.wrappedBuffer(serial.encodeByte(VALUE));
        ByteBuf attached = Unpooled.wrappedBuffer(serial.encodeByte(VALUE + KINDS));
        int kindBytes = serial.byteLength();
        return new DubboAdapter(
                serial, Requests.of(new DubboAdapter.Exchange(call::stamped, (replies, id, body, used) -> {
                    int at = body.readerIndex();
                    if (ByteBufUtil.equals(body, at, attached, 0, kindBytes)
                            || ByteBufUtil.equals(body, at, plain, 0, kindBytes)) {
                        endEcho(
                                replies,
                                id,
                                DubboFrame.HEADER_BYTES + body.readableBytes(),
                                body.readableBytes() >= kindBytes + value.length()
                                        && value.matches(id, body, at + kindBytes));
                    } else {
                        replies.failed(
                                id,
                                FailureKind.EXCEPTION,
                                used == serial
                                        ? "the provider answered with an exception or with nothing"
                                        : "the provider answered in " + Words.of(used));
                    }
                })));
    }

    /** Encodes the calls once, for every adapter that the function makes. What is encoded keeps none of the arguments. */
    public static Function<Endpoint, ProtocolAdapter> adapters(
            Endpoint.Scheme scheme, boolean secure, Settings settings, Requests<Checked> calls) {
        DubboSerialization serial = DubboSerialization.of(settings);
        if (scheme == Endpoint.Scheme.TRI) {
            Requests<GrpcAdapter.Unary> messages = calls.map(call -> GrpcAdapter.Unary.of(
                            call.invocation().triplePath(),
                            call.invocation().tripleHeaders(),
                            call.invocation().tripleMessage(serial),
                            Wrapped.of(serial, call.check(), call.view())))
                    .kept();
            return server -> new GrpcAdapter(server, secure, settings.driverTimeout(), messages);
        }
        Requests<DubboAdapter.Exchange> frames = calls.map(call -> {
                    byte[] frame = DubboAdapter.frame(call.invocation(), serial);
                    ReplyCheck check = call.check();
                    View view = call.view();
                    return new DubboAdapter.Exchange(
                            id -> frame, (replies, id, body, used) -> finish(replies, id, body, used, check, view));
                })
                .kept();
        return server -> new DubboAdapter(serial, frames);
    }

    private static void endEcho(ReplyListener replies, long id, long bytes, boolean echoed) {
        if (echoed) {
            replies.succeeded(id, bytes);
        } else {
            replies.failed(id, FailureKind.BAD_REPLY, "the reply is not this call's payload");
        }
    }

    private static void finish(
            ReplyListener replies, long id, ByteBuf body, DubboSerialization serial, ReplyCheck check, View view) {
        int bytes = DubboFrame.HEADER_BYTES + body.readableBytes();
        try {
            ByteBuf value = body.slice().skipBytes(serial.byteLength());
            int kind = ((Number) requireNonNull(serial.read(body).next())).intValue() % KINDS;
            if (kind == EXCEPTION) {
                threw(replies, id, serial, value, check);
            } else if (check.readsReply()) {
                check.finish(
                        replies, id, bytes, (kind == VALUE ? view.json(serial, value) : Json.MAPPER.nullNode())::at);
            } else {
                if (kind == VALUE && check.readsOutcome(bytes)) {
                    check.countOutcome(replies, id, top(view, serial, value));
                }
                replies.succeeded(id, bytes);
            }
        } catch (IOException | RuntimeException e) {
            replies.failed(id, FailureKind.BAD_REPLY, FailureKind.describe(e));
        }
    }

    /** A generic call wraps an exception, and names its class in a field. */
    private static void threw(
            ReplyListener replies, long id, DubboSerialization serial, ByteBuf value, ReplyCheck check)
            throws IOException {
        int bytes = value.readableBytes();
        Map<?, ?> fields = serial.read(value.slice()).next() instanceof Map<?, ?> map ? map : Map.of();
        Matcher name = SIMPLE_NAME.matcher(
                fields.get("exceptionClass") instanceof String wrapped ? wrapped : serial.className(value));
        String simple = name.find() ? name.group() : "exception";
        check.finishException(
                replies,
                id,
                bytes,
                simple,
                simple
                        + Stream.of("exceptionMessage", "detailMessage", "message")
                                .map(fields::get)
                                .filter(Objects::nonNull)
                                .map(message -> ": "
                                        + message.toString().lines().findFirst().orElse(""))
                                .findFirst()
                                .orElse(""));
    }

    private static JsonNode json(DubboSerialization.Values values, Predicate<String> wanted) throws IOException {
        try {
            return ObjectJson.of(values.next(), wanted);
        } catch (RuntimeException | StackOverflowError e) {
            throw new IOException("the reply cannot be shown as JSON: " + FailureKind.describe(e));
        }
    }

    /** Nothing was asked of this reply's content, so one that cannot be read is still ok. */
    private static JsonNode top(View view, DubboSerialization serial, ByteBuf value) {
        try {
            return view.json(serial, value, ReplyOutcome::reads);
        } catch (IOException e) {
            return Json.MAPPER.missingNode();
        }
    }
}
