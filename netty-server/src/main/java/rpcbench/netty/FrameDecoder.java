package rpcbench.netty;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.List;

/** Cuts a stream into Thrift frames, without their length. Memory is taken as bytes arrive, not as they are announced. */
public class FrameDecoder extends ByteToMessageDecoder {
    private final int maxFrameBytes;

    public FrameDecoder(int maxFrameBytes) {
        this.maxFrameBytes = maxFrameBytes;
    }

    /** The length of the frame at the reader index, or -1 if it has not all arrived. */
    public static int completeFrame(ByteBuf in, int maxFrameBytes) {
        if (in.readableBytes() < Integer.BYTES) {
            return -1;
        }
        int length = in.getInt(in.readerIndex());
        if (length <= 0 || length > maxFrameBytes) {
            in.skipBytes(in.readableBytes());
            throw new CorruptedFrameException("a frame of " + length + " bytes; allowed: 1 to " + maxFrameBytes);
        }
        return in.readableBytes() - Integer.BYTES < length ? -1 : length;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        int length = completeFrame(in, maxFrameBytes);
        if (length > 0) {
            out.add(in.skipBytes(Integer.BYTES).readRetainedSlice(length));
        }
    }
}
