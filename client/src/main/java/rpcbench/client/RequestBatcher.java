package rpcbench.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import rpcbench.wire.transport.SocketWriter;

/** Gathers the frames that many threads send on one connection into few writes, and wakes its event loop once for them. */
final class RequestBatcher {
    private static final int BATCH_BYTES = 64 << 10;

    private final Channel channel;
    private final SocketWriter writer;
    private final Runnable onClosed;
    private final Queue<ByteBuffer> frames = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();

    /** @param onClosed run when frames are dropped because the connection has closed */
    RequestBatcher(Channel channel, Runnable onClosed) {
        this.channel = channel;
        this.onClosed = onClosed;
        writer = new SocketWriter(channel);
    }

    /** Any thread may call it. */
    void send(ByteBuffer frame) {
        frames.add(frame);
        if (scheduled.compareAndSet(false, true)) {
            channel.eventLoop().execute(this::sendQueued);
        }
    }

    private void sendQueued() {
        scheduled.set(false);
        while (!frames.isEmpty()) {
            int bytes = nextBatchBytes();
            ByteBuf batch = writer.buffer(bytes);
            while (batch.readableBytes() < bytes) {
                batch.writeBytes(frames.remove());
            }
            writer.send(batch);
        }
        if (!channel.isActive()) {
            onClosed.run();
        }
    }

    private int nextBatchBytes() {
        int bytes = 0;
        for (Iterator<ByteBuffer> queued = frames.iterator(); queued.hasNext() && bytes < BATCH_BYTES; ) {
            bytes += queued.next().remaining();
        }
        return bytes;
    }
}
