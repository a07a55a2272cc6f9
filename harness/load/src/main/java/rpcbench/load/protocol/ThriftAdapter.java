package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TProtocol;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.netty.ByteBufTransport;
import rpcbench.netty.FrameDecoder;
import rpcbench.wire.Payload;
import rpcbench.wire.ThriftWire;

/** Framed Thrift calls of the built-in echo. */
final class ThriftAdapter implements ProtocolAdapter {
    private final Encoding encoding;
    private final int sequenceAt;
    private final MessageTemplate call;
    private final MessageTemplate reply;

    ThriftAdapter(Settings settings) {
        encoding = settings.get(Keys.PROTOCOL);
        call = new MessageTemplate(settings, payload -> ThriftWire.call(encoding, SequenceId.WIDE, payload));
        reply = new MessageTemplate(settings, payload -> ThriftWire.reply(encoding, SequenceId.WIDE, payload));
        sequenceAt = Integer.BYTES + SequenceId.offset(encoding, call.payload(0).method());
    }

    @Override
    public Session attach(Channel channel, ReplyListener replies) {
        return new StreamSession(channel) {
            @Override
            byte[] request(long id) {
                SequenceId.put(encoding, call.view(), sequenceAt, id);
                return call.stamped(id);
            }

            @Override
            void read(ByteBuf in) {
                for (int length = complete(in); length > 0; length = complete(in)) {
                    check(in, in.readerIndex(), Integer.BYTES + length, replies);
                    in.skipBytes(Integer.BYTES + length);
                }
            }
        }.attached();
    }

    @Override
    public boolean tagsReplies() {
        return true;
    }

    private static int complete(ByteBuf in) {
        return FrameDecoder.completeFrame(in, ThriftWire.MAX_FRAME_BYTES);
    }

    /** A reply that is byte for byte what a stock server sends needs no decoding. */
    private void check(ByteBuf in, int start, int length, ReplyListener replies) {
        if (length == reply.length()
                && in.getInt(start + Integer.BYTES) >>> 16 == reply.view().getInt(Integer.BYTES) >>> 16) {
            long id = replies.claim(SequenceId.get(encoding, in, start + sequenceAt) ^ SequenceId.WIDE);
            if (id < 0) {
                return;
            }
            SequenceId.put(encoding, reply.view(), sequenceAt, id);
            if (reply.matches(id, in, start)) {
                replies.succeeded(id, length);
                return;
            }
        }
        decode(in.slice(start + Integer.BYTES, length - Integer.BYTES), replies);
    }

    private void decode(ByteBuf frame, ReplyListener replies) {
        TProtocol protocol = ThriftWire.protocols(encoding).getProtocol(new ByteBufTransport().over(frame));
        long id = -1;
        try {
            TMessage header = protocol.readMessageBegin();
            id = replies.claim(header.seqid ^ SequenceId.WIDE);
            if (id < 0) {
                return;
            }
            Payload sent = call.payload(id);
            if (ThriftWire.readEcho(protocol, header, sent).equals(sent.value()) && header.name.equals(sent.method())) {
                replies.succeeded(id, Integer.BYTES + frame.writerIndex());
            } else {
                replies.failed(id, FailureKind.BAD_REPLY, "the reply is not this call's payload");
            }
        } catch (TException e) {
            if (id < 0) {
                throw new BrokenReply(FailureKind.BAD_REPLY, FailureKind.describe(e));
            }
            replies.failed(id, ThriftWire.kindOf(e), FailureKind.describe(e));
        }
    }
}
