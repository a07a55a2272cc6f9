package rpcbench.provider.netty;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import rpcbench.netty.SocketWriter;

/** Runs handlers on the event loop, and gathers the replies to one read into one buffer. */
final class InlineResponder implements Responder {
    private static final int BATCH_BYTES = 64 << 10;

    private final SocketWriter writer;
    private final FrameProcessor processor;
    private @Nullable ByteBuf batch;
    private boolean stopping;

    InlineResponder(Channel channel, FrameProcessor processor) {
        writer = new SocketWriter(channel);
        this.processor = processor;
    }

    @Override
    public void accept(ByteBuf in, int length) throws TException {
        if (batch == null) {
            // Replies are guessed to be about as large as the requests that have arrived.
            batch = writer.buffer(Math.max(length, Math.min(in.readableBytes(), BATCH_BYTES)) + 64);
        }
        if (stopping) {
            processor.reject(Rejection.STOPPING, in, length, batch);
        } else {
            processor.process(in, length, batch);
        }
        if (batch.readableBytes() >= BATCH_BYTES) {
            flush();
        }
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    @Override
    public boolean drain() {
        stopping = true;
        return true;
    }

    @Override
    public void flush() {
        ByteBuf ready = batch;
        if (ready != null) {
            batch = null;
            writer.send(ready);
        }
    }

    @Override
    public void discard() {
        if (batch != null) {
            batch.release();
            batch = null;
        }
    }
}
