package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import rpcbench.idl.EchoService;
import rpcbench.wire.FailureKind;
import rpcbench.wire.transport.ThriftWire;

/**
 * Dubbo's protocol, spoken directly. Dubbo's own client would cost the generator many times what a Thrift call does,
 * and so tilt a comparison of servers on shared cores.
 */
final class DubboAdapter implements Adapter {
    private static final int HEADER_BYTES = 16;
    private static final short MAGIC = (short) 0xdabb;
    private static final int REQUEST = 0x80;
    private static final int TWO_WAY = 0x40;
    private static final int EVENT = 0x20;
    private static final int HESSIAN2 = 2;
    private static final int OK = 20;
    private static final int WORKERS_EXHAUSTED = 100;
    private static final int ID_AT = 4;
    private static final int LENGTH_AT = 12;

    /** A body starts with a small Hessian integer that says what follows. */
    private static final int VALUE = 0x91;

    private static final int VALUE_WITH_ATTACHMENTS = 0x94;

    private final Template call;
    private final Template value;

    DubboAdapter(int payloadBytes) {
        call = new Template(payloadBytes, DubboAdapter::encode);
        value = new Template(payloadBytes, payload -> Hessian.encode(payload));
    }

    @Override
    public Session attach(Channel channel, Replies replies) {
        return new StreamSession(channel) {
            @Override
            byte[] request(long id) {
                call.view().putLong(ID_AT, id);
                return call.stamped(id);
            }

            @Override
            void read(ByteBuf in) {
                for (int length = complete(in); length >= 0; length = complete(in)) {
                    check(in, in.readerIndex(), length, replies);
                    in.skipBytes(HEADER_BYTES + length);
                }
            }
        }.attached();
    }

    @Override
    public boolean tagsReplies() {
        return true;
    }

    private static byte[] encode(String payload) {
        String service = EchoService.class.getName();
        Map<String, String> attachments =
                new HashMap<>(Map.of("path", service, "interface", service, "version", "0.0.0"));
        byte[] body = Hessian.encode(
                "2.0.2", service, "0.0.0", ThriftWire.METHOD, String.class.descriptorString(), payload, attachments);
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .putShort(MAGIC)
                .put((byte) (REQUEST | TWO_WAY | HESSIAN2))
                .put((byte) 0)
                .putLong(0)
                .putInt(body.length)
                .put(body)
                .array();
    }

    /** The length of the body at the reader index, or -1 if it has not all arrived. */
    private static int complete(ByteBuf in) {
        if (in.readableBytes() < HEADER_BYTES) {
            return -1;
        }
        int length = in.getInt(in.readerIndex() + LENGTH_AT);
        if (in.getShort(in.readerIndex()) != MAGIC || length < 0 || length > 2 * ThriftWire.MAX_FRAME_BYTES) {
            throw new BrokenReply(FailureKind.BAD_REPLY, "the reply is not a Dubbo frame");
        }
        return in.readableBytes() - HEADER_BYTES < length ? -1 : length;
    }

    private void check(ByteBuf in, int start, int length, Replies replies) {
        if ((in.getByte(start + 2) & (REQUEST | EVENT)) != 0) {
            return;
        }
        long id = replies.claim((int) in.getLong(start + ID_AT) & Session.TAG_MASK);
        if (id < 0) {
            return;
        }
        int status = in.getUnsignedByte(start + 3);
        int body = start + HEADER_BYTES;
        int content = length > 0 ? in.getUnsignedByte(body) : 0;
        if (status != OK) {
            replies.failed(
                    id,
                    status == WORKERS_EXHAUSTED ? FailureKind.REJECTED : FailureKind.EXCEPTION,
                    Hessian.text(in.slice(body, length)));
        } else if (content != VALUE && content != VALUE_WITH_ATTACHMENTS) {
            replies.failed(id, FailureKind.EXCEPTION, "the provider answered with an exception or with nothing");
        } else if (length > value.length() && value.matches(id, in, body + 1)) {
            replies.succeeded(id, HEADER_BYTES + length);
        } else {
            replies.failed(id, FailureKind.BAD_REPLY, "the reply is not this call's payload");
        }
    }
}
