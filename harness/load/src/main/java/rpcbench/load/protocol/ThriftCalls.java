package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TTransport;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.netty.ByteBufTransport;
import rpcbench.netty.FrameDecoder;
import rpcbench.schema.JsonToThrift;
import rpcbench.schema.ThriftMethod;
import rpcbench.schema.ThriftToJson;
import rpcbench.schema.Type;
import rpcbench.wire.ThriftWire;
import tools.jackson.databind.JsonNode;

/** Calls of any Thrift service, encoded once from its IDL. Every reply is walked to its end. */
public final class ThriftCalls implements ProtocolAdapter {
    static final int MAX_DEPTH = 64;

    private final Encoding encoding;
    private final boolean framed;
    private final Requests<Encoded> calls;
    private final ByteBufTransport transport = new ByteBufTransport();
    private final TProtocol protocol;

    /** One request, whose sequence id is still to be written. */
    public static final class Encoded {
        private final ThriftMethod method;
        private final ReplyCheck check;
        private final byte[] bytes;
        private final int sequenceAt;
        private final int argumentsAt;
        private final boolean hasOutcome;

        /** @param prefix the service's name for a multiplexed server, or empty */
        public Encoded(
                ThriftMethod method,
                String prefix,
                JsonNode arguments,
                ReplyCheck check,
                Encoding encoding,
                boolean framed) {
            this.method = method;
            hasOutcome = method.result().fields().get().stream()
                    .anyMatch(result -> result.id() == 0
                            && result.type() instanceof Type.Struct struct
                            && struct.fields().get().stream()
                                    .map(Type.Field::name)
                                    .anyMatch(ReplyOutcome::mayBeIn));
            this.check = check;
            String name = prefix.isEmpty() ? method.name() : prefix + ":" + method.name();
            sequenceAt = (framed ? Integer.BYTES : 0) + SequenceId.offset(encoding, name);
            ByteBuf buffer = Unpooled.buffer().writeZero(framed ? Integer.BYTES : 0);
            TProtocol out = protocol(encoding, new ByteBufTransport().over(buffer));
            try {
                out.writeMessageBegin(
                        new TMessage(name, method.oneway() ? TMessageType.ONEWAY : TMessageType.CALL, SequenceId.WIDE));
                argumentsAt = buffer.writerIndex();
                JsonToThrift.write(method.arguments(), arguments, out);
            } catch (TException e) {
                throw new BadInputException("the data cannot be encoded: " + FailureKind.describe(e));
            }
            bytes = ByteBufUtil.getBytes(framed ? buffer.setInt(0, buffer.readableBytes() - Integer.BYTES) : buffer);
        }

        /** The same call with other arguments. The bytes must start with its {@link #header}. */
        Encoded(Encoded like, byte[] bytes) {
            method = like.method;
            check = like.check;
            hasOutcome = like.hasOutcome;
            sequenceAt = like.sequenceAt;
            argumentsAt = like.argumentsAt;
            this.bytes = bytes;
        }

        ThriftMethod method() {
            return method;
        }

        /** All that comes before the arguments. */
        byte[] header() {
            return Arrays.copyOf(bytes, argumentsAt);
        }
    }

    public ThriftCalls(Encoding encoding, boolean framed, Requests<Encoded> calls) {
        this.encoding = encoding;
        this.framed = framed;
        this.calls = calls;
        protocol = protocol(encoding, transport);
    }

    @Override
    public Session attach(Channel channel, ReplyListener replies) {
        ToIntFunction<ByteBuf> replyLength =
                framed ? ThriftCalls::frameLength : new ThriftMessageScanner(encoding)::messageLength;
        return new StreamSession(channel) {
            @Override
            byte[] request(long id) {
                return calls.toSend(replies, id).bytes;
            }

            @Override
            void written(ByteBuf batch, int start, long id) {
                Encoded call = calls.sample(replies.request(id));
                SequenceId.put(
                        encoding, batch.internalNioBuffer(start + call.sequenceAt, SequenceId.bytes(encoding)), id);
                if (call.method.oneway()) {
                    whenSent(() -> {
                        if (replies.claim((int) id & TAG_MASK) >= 0) {
                            replies.succeeded(id, 0);
                        }
                    });
                }
            }

            @Override
            void read(ByteBuf in) {
                for (int length = replyLength.applyAsInt(in); length > 0; length = replyLength.applyAsInt(in)) {
                    int received = in.writerIndex();
                    int end = in.readerIndex() + length;
                    check(in.writerIndex(end).skipBytes(framed ? Integer.BYTES : 0), length, replies);
                    in.setIndex(end, received);
                }
            }
        }.attached();
    }

    @Override
    public boolean tagsReplies() {
        return true;
    }

    /** An unframed call as the body of a POST, as THttpClient sends it. The body of the reply is read as Thrift. */
    public HttpCall overHttp(Encoded call, String path, List<Map.Entry<String, String>> headers) {
        return new HttpCall(
                "POST", path, headers, ByteBuffer.wrap(call.bytes), call.check, (replies, id, bytes, body, unused) -> {
                    if (call.method.oneway()) {
                        replies.succeeded(id, bytes);
                        return;
                    }
                    try {
                        protocol.reset();
                        transport.overCopy(body);
                        finish(protocol.readMessageBegin(), call, id, bytes, replies);
                    } catch (TException e) {
                        replies.failed(
                                id,
                                FailureKind.BAD_REPLY,
                                "the body is not a reply in Thrift's " + Words.of(encoding) + " protocol: "
                                        + FailureKind.describe(e));
                    }
                });
    }

    public static TProtocol protocol(Encoding encoding, TTransport transport) {
        return encoding == Encoding.BINARY
                ? new TBinaryProtocol(transport, HttpCall.MAX_BODY_BYTES, HttpCall.MAX_BODY_BYTES)
                : new TCompactProtocol(transport, HttpCall.MAX_BODY_BYTES, HttpCall.MAX_BODY_BYTES);
    }

    /** The length of the frame at the reader index with its prefix, or -1 if it has not all arrived. */
    private static int frameLength(ByteBuf in) {
        int length = FrameDecoder.completeFrame(in, HttpCall.MAX_BODY_BYTES);
        return length < 0 ? -1 : Integer.BYTES + length;
    }

    private void check(ByteBuf reply, int bytes, ReplyListener replies) {
        try {
            protocol.reset();
            transport.overCopy(reply);
            TMessage header = protocol.readMessageBegin();
            long id = replies.claim(header.seqid ^ SequenceId.WIDE);
            if (id < 0) {
                return;
            }
            finish(header, calls.sample(replies.request(id)), id, bytes, replies);
        } catch (TException e) {
            throw new BrokenReply(FailureKind.BAD_REPLY, FailureKind.describe(e));
        }
    }

    private void finish(TMessage header, Encoded call, long id, long bytes, ReplyListener replies) throws TException {
        if (header.type == TMessageType.EXCEPTION) {
            TApplicationException error = TApplicationException.readFrom(protocol);
            replies.failed(
                    id,
                    ThriftWire.isRejection(error) ? FailureKind.REJECTED : FailureKind.EXCEPTION,
                    String.valueOf(error.getMessage()));
        } else if (header.type != TMessageType.REPLY || !header.name.endsWith(call.method.name())) {
            replies.failed(id, FailureKind.BAD_REPLY, "the reply is not to " + call.method.name());
        } else {
            result(call, id, bytes, replies);
        }
    }

    /** A result holds one field at most: the value, or an exception. */
    private void result(Encoded call, long id, long bytes, ReplyListener replies) throws TException {
        protocol.readStructBegin();
        TField first = protocol.readFieldBegin();
        Type.Field field = call.method.result().field(first.id, first.type);
        if (field == null && (first.type != TType.STOP || !call.method.isVoid())) {
            protocol.readStructEnd();
            replies.failed(
                    id,
                    FailureKind.BAD_REPLY,
                    first.type == TType.STOP
                            ? "the reply holds no result"
                            : "the reply holds what the IDL does not declare");
            return;
        }
        JsonNode value = Json.MAPPER.nullNode();
        if (field != null && call.check.readsReply()) {
            value = ThriftToJson.read(field.type(), protocol);
        } else if (field != null && field.id() == 0 && call.hasOutcome && call.check.readsOutcome(bytes)) {
            call.check.countOutcome(replies, id, ThriftToJson.read(field.type(), protocol));
        } else if (field != null) {
            TProtocolUtil.skip(protocol, first.type, MAX_DEPTH);
        }
        protocol.readStructEnd();
        if (field != null && field.id() != 0) {
            String name = field.type() instanceof Type.Struct struct ? struct.name() : field.name();
            call.check.show(name + " " + value);
            call.check.finishException(replies, id, bytes, name, name);
        } else if (call.check.readsReply()) {
            call.check.finish(replies, id, bytes, value::at);
        } else {
            replies.succeeded(id, bytes);
        }
    }
}
