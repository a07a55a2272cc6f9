package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongFunction;
import rpcbench.wire.FailureKind;

/**
 * Dubbo's protocol, spoken directly. Dubbo's own client would cost the generator many times what a Thrift call does,
 * and so tilt a comparison of servers on shared cores.
 */
final class DubboAdapter implements ProtocolAdapter {
    static final int HEADER_BYTES = 16;

    private static final short MAGIC = (short) 0xdabb;
    private static final int REQUEST = 0x80;
    private static final int TWO_WAY = 0x40;
    private static final int EVENT = 0x20;
    private static final int SERIAL_MASK = 0x1f;
    private static final int OK = 20;
    private static final int WORKERS_EXHAUSTED = 100;
    private static final int ID_AT = 4;
    private static final int LENGTH_AT = 12;

    private final List<Exchange> calls;

    /** @param frame gives the request for an id, which is then written into it */
    record Exchange(LongFunction<byte[]> frame, Reader reader) {}

    /** Ends a request whose status was OK. Its body lies between the buffer's indexes. */
    interface Reader {
        void finish(ReplyListener replies, long id, ByteBuf body, DubboSerialization serial);
    }

    DubboAdapter(List<Exchange> calls) {
        this.calls = calls;
    }

    static byte[] frame(Invocation invocation, DubboSerialization serial) {
        byte[] body = invocation.dubboBody(serial);
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .putShort(MAGIC)
                .put((byte) (REQUEST | TWO_WAY | serial.id()))
                .put((byte) 0)
                .putLong(0)
                .putInt(body.length)
                .put(body)
                .array();
    }

    @Override
    public Session attach(Channel channel, ReplyListener replies) {
        return new StreamSession(channel) {
            @Override
            byte[] request(long id) {
                return calls.get(replies.request(id)).frame().apply(id);
            }

            @Override
            void written(ByteBuf batch, int start, long id) {
                batch.setLong(start + ID_AT, id);
            }

            @Override
            void read(ByteBuf in) {
                for (int length = complete(in); length >= 0; length = complete(in)) {
                    int start = in.readerIndex();
                    int received = in.writerIndex();
                    int end = start + HEADER_BYTES + length;
                    check(in.setIndex(start + HEADER_BYTES, end), start, replies);
                    in.setIndex(end, received);
                }
            }
        }.attached();
    }

    @Override
    public boolean tagsReplies() {
        return true;
    }

    /** Dubbo takes all of 127/8 for itself, and every call from its own address and port for an unknown callback. */
    @Override
    public boolean needsOtherPort() {
        return true;
    }

    /** The length of the body at the reader index, or -1 if it has not all arrived. */
    private static int complete(ByteBuf in) {
        if (in.readableBytes() < HEADER_BYTES) {
            return -1;
        }
        int length = in.getInt(in.readerIndex() + LENGTH_AT);
        if (in.getShort(in.readerIndex()) != MAGIC || length < 0 || length > HttpCall.MAX_BODY_BYTES) {
            throw new BrokenReply(FailureKind.BAD_REPLY, "the reply is not a Dubbo frame");
        }
        return in.readableBytes() - HEADER_BYTES < length ? -1 : length;
    }

    private void check(ByteBuf body, int header, ReplyListener replies) {
        int flags = body.getByte(header + 2);
        long id = (flags & (REQUEST | EVENT)) != 0
                ? -1
                : replies.claim((int) body.getLong(header + ID_AT) & Session.TAG_MASK);
        if (id < 0) {
            return;
        }
        int status = body.getUnsignedByte(header + 3);
        DubboSerialization serial = DubboSerialization.withId(flags & SERIAL_MASK);
        if (status == OK) {
            calls.get(replies.request(id)).reader().finish(replies, id, body, serial);
        } else {
            replies.failed(
                    id, status == WORKERS_EXHAUSTED ? FailureKind.REJECTED : FailureKind.EXCEPTION, text(body, serial));
        }
    }

    private static String text(ByteBuf body, DubboSerialization serial) {
        try {
            return String.valueOf(serial.read(body).next()).lines().findFirst().orElse("");
        } catch (IOException | RuntimeException e) {
            return "no message";
        }
    }
}
