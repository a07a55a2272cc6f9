package rpcbench.load.protocol;

import static rpcbench.load.protocol.DubboFrame.EVENT;
import static rpcbench.load.protocol.DubboFrame.FLAGS_AT;
import static rpcbench.load.protocol.DubboFrame.HEADER_BYTES;
import static rpcbench.load.protocol.DubboFrame.ID_AT;
import static rpcbench.load.protocol.DubboFrame.MAGIC;
import static rpcbench.load.protocol.DubboFrame.OK;
import static rpcbench.load.protocol.DubboFrame.REQUEST;
import static rpcbench.load.protocol.DubboFrame.SERIAL_MASK;
import static rpcbench.load.protocol.DubboFrame.STATUS_AT;
import static rpcbench.load.protocol.DubboFrame.TWO_WAY;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import rpcbench.core.FailureKind;

/**
 * Dubbo's protocol, spoken directly. Dubbo's own client would cost the generator many times what a Thrift call does,
 * and so tilt a comparison of servers on shared cores.
 */
final class DubboAdapter implements ProtocolAdapter {
    private static final int WORKERS_EXHAUSTED = 100;
    private static final String READ_ONLY = "R";

    /** Like Dubbo's client, a connection sends a heartbeat after a silent minute. A provider closes it after three. */
    private static final int CHECK_SECONDS = 20;

    private static final int CHECKS_PER_HEARTBEAT = 3;

    private final DubboSerialization serialization;
    private final Requests<Exchange> calls;

    /** @param frame gives the request for an id, which is then written into it */
    record Exchange(LongFunction<byte[]> frame, Reader reader) {}

    /** Ends a request whose status was OK. Its body lies between the buffer's indexes. */
    interface Reader {
        void finish(ReplyListener replies, long id, ByteBuf body, DubboSerialization serial);
    }

    DubboAdapter(DubboSerialization serialization, Requests<Exchange> calls) {
        this.serialization = serialization;
        this.calls = calls;
    }

    static byte[] frame(Invocation invocation, DubboSerialization serial) {
        return frame(REQUEST | TWO_WAY | serial.id(), 0, 0, invocation.dubboBody(serial));
    }

    private static byte[] frame(int flags, int status, long id, byte[] body) {
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .putShort(MAGIC)
                .put((byte) flags)
                .put((byte) status)
                .putLong(id)
                .putInt(body.length)
                .put(body)
                .array();
    }

    @Override
    public Session attach(Channel channel, ReplyListener replies) {
        return new DubboSession(channel, replies).attached();
    }

    @Override
    public boolean tagsReplies() {
        return true;
    }

    /** Dubbo mistakes a call from its own address and port for a callback, and counts all of 127/8 as its own address. */
    @Override
    public boolean needsOtherPort() {
        return true;
    }

    private void check(ByteBuf body, int header, ReplyListener replies) {
        int flags = body.getByte(header + FLAGS_AT);
        long id = replies.claim((int) body.getLong(header + ID_AT) & Session.TAG_MASK);
        if (id < 0) {
            return;
        }
        int status = body.getUnsignedByte(header + STATUS_AT);
        DubboSerialization serial = DubboSerialization.withId(flags & SERIAL_MASK);
        if (status == OK) {
            calls.sample(replies.request(id)).reader().finish(replies, id, body, serial);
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

    /** One connection. Besides calls it carries events: heartbeats, and the provider's notice that it shuts down. */
    private final class DubboSession extends StreamSession {
        private final Channel channel;
        private final ReplyListener replies;
        private int silentChecks;

        DubboSession(Channel channel, ReplyListener replies) {
            super(channel);
            this.channel = channel;
            this.replies = replies;
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            Future<?> checks = context.executor()
                    .scheduleAtFixedRate(this::beatIfSilent, CHECK_SECONDS, CHECK_SECONDS, TimeUnit.SECONDS);
            var unused = channel.closeFuture().addListener(closed -> checks.cancel(false));
            context.fireChannelActive();
        }

        @Override
        byte[] request(long id) {
            silentChecks = 0;
            return calls.toSend(replies, id).frame().apply(id);
        }

        @Override
        void written(ByteBuf batch, int start, long id) {
            batch.setLong(start + ID_AT, id);
        }

        @Override
        void read(ByteBuf in) {
            for (int length = DubboFrame.completeBody(in); length >= 0; length = DubboFrame.completeBody(in)) {
                int start = in.readerIndex();
                int received = in.writerIndex();
                int end = start + HEADER_BYTES + length;
                in.setIndex(start + HEADER_BYTES, end);
                int flags = in.getByte(start + FLAGS_AT);
                if ((flags & (REQUEST | EVENT)) == 0) {
                    check(in, start, replies);
                } else if ((flags & (REQUEST | EVENT)) == (REQUEST | EVENT)) {
                    onEvent(flags, in.getLong(start + ID_AT), in);
                }
                in.setIndex(end, received);
            }
        }

        private void onEvent(int flags, long id, ByteBuf body) {
            DubboSerialization used = DubboSerialization.withId(flags & SERIAL_MASK);
            if ((flags & TWO_WAY) != 0) {
                sendHeartbeat(EVENT, OK, id, used);
            } else if (text(body, used).equals(READ_ONLY)) {
                replies.leaving();
            }
        }

        private void beatIfSilent() {
            if (++silentChecks == CHECKS_PER_HEARTBEAT) {
                silentChecks = 0;
                sendHeartbeat(REQUEST | TWO_WAY | EVENT, 0, 0, serialization);
            }
        }

        /** A heartbeat and its answer are both events whose body is null. */
        private void sendHeartbeat(int flags, int status, long id, DubboSerialization used) {
            byte[] frame = frame(flags | used.id(), status, id, used.encode(new Object[] {null}));
            var unused = channel.writeAndFlush(Unpooled.wrappedBuffer(frame), channel.voidPromise());
        }
    }
}
