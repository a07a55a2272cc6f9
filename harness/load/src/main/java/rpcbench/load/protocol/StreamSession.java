package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session over a plain byte stream. It gathers the requests between two flushes into one write. */
abstract class StreamSession extends ByteToMessageDecoder implements Session {
    private static final int BATCH_BYTES = 64 << 10;

    private final Channel channel;
    private @Nullable ByteBuf batch;
    private int lastBatchBytes;

    StreamSession(Channel channel) {
        this.channel = channel;
    }

    /** The bytes of a request. They are copied at once, so the same array may serve every time. */
    abstract byte[] request(long id);

    /** Consumes as much as it can make sense of. */
    abstract void read(ByteBuf in);

    final Session attached() {
        channel.pipeline().addLast(this);
        return this;
    }

    @Override
    public final void write(long id) {
        byte[] request = request(id);
        if (batch == null) {
            batch = channel.alloc().ioBuffer(Math.max(request.length, lastBatchBytes));
        }
        if (batch.writeBytes(request).readableBytes() >= BATCH_BYTES) {
            flush();
        }
    }

    @Override
    public final void flush() {
        ByteBuf ready = batch;
        if (ready != null) {
            batch = null;
            lastBatchBytes = ready.readableBytes();
            var unused = channel.writeAndFlush(ready, channel.voidPromise());
        }
    }

    @Override
    protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        try {
            read(in);
        } catch (RuntimeException e) {
            in.skipBytes(in.readableBytes());
            throw e;
        }
    }

    @Override
    protected final void handlerRemoved0(ChannelHandlerContext context) {
        if (batch != null) {
            batch.release();
            batch = null;
        }
    }
}
