package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Optional;
import rpcbench.core.FailureKind;

/** One whole frame of Dubbo's protocol. */
public final class DubboFrame {
    public static final int HEADER_BYTES = 16;

    static final short MAGIC = (short) 0xdabb;
    static final int REQUEST = 0x80;
    static final int TWO_WAY = 0x40;
    static final int EVENT = 0x20;
    static final int SERIAL_MASK = 0x1f;
    static final int OK = 20;
    static final int FLAGS_AT = 2;
    static final int STATUS_AT = 3;
    static final int ID_AT = 4;

    private static final int LENGTH_AT = 12;

    private final ByteBuf bytes;

    public DubboFrame(byte[] bytes) {
        this.bytes = Unpooled.wrappedBuffer(bytes);
    }

    /** The length of the body of the frame at the reader index, or -1 if it has not all arrived. */
    public static int completeBody(ByteBuf in) {
        if (in.readableBytes() < HEADER_BYTES) {
            return -1;
        }
        int length = in.getInt(in.readerIndex() + LENGTH_AT);
        if (in.getShort(in.readerIndex()) != MAGIC || length < 0 || length > HttpCall.MAX_BODY_BYTES) {
            throw new BrokenReply(FailureKind.BAD_REPLY, "the reply is not a Dubbo frame");
        }
        return in.readableBytes() - HEADER_BYTES < length ? -1 : length;
    }

    public boolean isCall() {
        return flags(REQUEST | EVENT) == REQUEST;
    }

    public boolean isReply() {
        return flags(REQUEST | EVENT) == 0;
    }

    public boolean wantsReply() {
        return flags(TWO_WAY) != 0;
    }

    public boolean isOk() {
        return bytes.getByte(STATUS_AT) == OK;
    }

    public long id() {
        return bytes.getLong(ID_AT);
    }

    /** Empty if it is one that rpcbench does not have. */
    public Optional<DubboSerialization> serialization() {
        return Optional.of(DubboSerialization.withId(flags(SERIAL_MASK)))
                .filter(used -> used.id() == flags(SERIAL_MASK));
    }

    public ByteBuf body() {
        return bytes.slice().skipBytes(HEADER_BYTES);
    }

    private int flags(int mask) {
        return bytes.getByte(FLAGS_AT) & mask;
    }
}
