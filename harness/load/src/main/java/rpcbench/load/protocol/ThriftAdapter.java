package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TProtocol;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Payloads;
import rpcbench.wire.settings.Choices.Encoding;
import rpcbench.wire.transport.ByteBufTransport;
import rpcbench.wire.transport.FrameDecoder;
import rpcbench.wire.transport.ThriftWire;

/** Framed Thrift calls to echo. */
final class ThriftAdapter implements Adapter {
    /** Set in every sequence id, so that the compact protocol always spends five bytes on it. */
    private static final int WIDE = Session.TAG_MASK + 1;

    private static final int VARINT_BYTES = 5;

    private final Encoding encoding;
    private final int payloadBytes;
    private final int sequenceAt;
    private final Template call;
    private final Template reply;

    ThriftAdapter(Encoding encoding, int payloadBytes) {
        this.encoding = encoding;
        this.payloadBytes = payloadBytes;
        // After the frame's length, binary has its version and the method's name; compact has two bytes.
        sequenceAt = Integer.BYTES + (encoding == Encoding.BINARY ? 2 * Integer.BYTES + ThriftWire.METHOD.length() : 2);
        call = new Template(payloadBytes, payload -> ThriftWire.call(encoding, WIDE, payload));
        reply = new Template(payloadBytes, payload -> ThriftWire.reply(encoding, WIDE, payload));
    }

    @Override
    public Session attach(Channel channel, Replies replies) {
        return new StreamSession(channel) {
            @Override
            byte[] request(long id) {
                putSequence(call.view(), id);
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
    private void check(ByteBuf in, int start, int length, Replies replies) {
        if (length == reply.length()
                && in.getInt(start + Integer.BYTES) >>> 16 == reply.view().getInt(Integer.BYTES) >>> 16) {
            long id = replies.claim(sequence(in, start) ^ WIDE);
            if (id < 0) {
                return;
            }
            putSequence(reply.view(), id);
            if (reply.matches(id, in, start)) {
                replies.succeeded(id, length);
                return;
            }
        }
        decode(in.slice(start + Integer.BYTES, length - Integer.BYTES), replies);
    }

    private void decode(ByteBuf frame, Replies replies) {
        TProtocol protocol = ThriftWire.protocols(encoding).getProtocol(new ByteBufTransport().over(frame));
        long id = -1;
        try {
            TMessage header = protocol.readMessageBegin();
            id = replies.claim(header.seqid ^ WIDE);
            if (id < 0) {
                return;
            }
            if (ThriftWire.readEcho(protocol, header).equals(Payloads.of(payloadBytes, id))
                    && header.name.equals(ThriftWire.METHOD)) {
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

    private void putSequence(ByteBuffer message, long id) {
        int sequence = ((int) id & Session.TAG_MASK) | WIDE;
        if (encoding == Encoding.BINARY) {
            message.putInt(sequenceAt, sequence);
            return;
        }
        for (int i = 0; i < VARINT_BYTES; i++) {
            message.put(sequenceAt + i, (byte) (((sequence >>> (7 * i)) & 0x7f) | (i < VARINT_BYTES - 1 ? 0x80 : 0)));
        }
    }

    private int sequence(ByteBuf in, int start) {
        if (encoding == Encoding.BINARY) {
            return in.getInt(start + sequenceAt);
        }
        int sequence = 0;
        for (int i = 0; i < VARINT_BYTES; i++) {
            sequence |= (in.getByte(start + sequenceAt + i) & 0x7f) << (7 * i);
        }
        return sequence;
    }
}
