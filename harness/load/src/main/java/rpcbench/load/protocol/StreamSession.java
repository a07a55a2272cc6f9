package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.netty.SocketWriter;

/** A session over a plain byte stream. It gathers the requests between two flushes into one write. */
abstract class StreamSession extends ByteToMessageDecoder implements Session {
    private static final int BATCH_BYTES = 64 << 10;

    private final Channel channel;
    private final SocketWriter writer;
    private @Nullable ByteBuf batch;
    private int lastBatchBytes;
    private List<Runnable> awaitingSend = new ArrayList<>();

    StreamSession(Channel channel) {
        this.channel = channel;
        writer = new SocketWriter(channel);
    }

    /** The bytes of a request. They are copied at once, so the same array may serve every time. */
    abstract byte[] request(long id);

    /** Consumes every complete reply in the buffer. */
    abstract void read(ByteBuf in);

    /** Lets a session change its copy of a request, which starts at that index. */
    void written(ByteBuf batch, int start, long id) {}

    /** Runs the action once the system has taken all that has been written so far. */
    final void whenSent(Runnable action) {
        awaitingSend.add(action);
    }

    final Session attached() {
        channel.pipeline().addLast(this);
        return this;
    }

    @Override
    public final void write(long id) {
        byte[] request = request(id);
        if (batch == null) {
            batch = writer.buffer(Math.max(request.length, lastBatchBytes));
        }
        int start = batch.writerIndex();
        written(batch.writeBytes(request), start, id);
        if (batch.readableBytes() >= BATCH_BYTES) {
            flush();
        }
    }

    @Override
    public final void flush() {
        ByteBuf ready = batch;
        if (ready != null) {
            batch = null;
            lastBatchBytes = ready.readableBytes();
            if (awaitingSend.isEmpty()) {
                writer.send(ready);
            } else {
                var unused = channel.writeAndFlush(ready, afterSend());
            }
        }
    }

    /** The actions run in a task of their own, since the write may end while the engine is still sending. */
    private ChannelPromise afterSend() {
        List<Runnable> actions = awaitingSend;
        awaitingSend = new ArrayList<>();
        return channel.newPromise()
                .addListener(sent -> channel.eventLoop().execute(() -> {
                    if (sent.isSuccess()) {
                        actions.forEach(Runnable::run);
                        channel.pipeline().fireChannelReadComplete();
                    } else {
                        channel.pipeline().fireExceptionCaught(sent.cause());
                    }
                }));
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
