package rpcbench.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.netty.SocketWriter;
import rpcbench.wire.Payload;

/** Gathers the frames that many threads send on one connection into few writes, and wakes its event loop once for them. */
final class RequestBatcher {
    private static final int BATCH_BYTES = 64 << 10;
    private static final int MAX_SPARE_BYTES = 128 << 10;

    private final Channel channel;
    private final Encoding encoding;
    private final SocketWriter writer;
    private final Runnable onClosed;
    private final Queue<RequestFrame> frames = new ConcurrentLinkedQueue<>();

    /** Small frames that have been sent. Using one again costs less than making a new one. */
    private final Queue<RequestFrame> spare = new ConcurrentLinkedQueue<>();

    private final AtomicBoolean scheduled = new AtomicBoolean();

    /** @param onClosed run when frames are dropped because the connection has closed */
    RequestBatcher(Channel channel, Encoding encoding, Runnable onClosed) {
        this.channel = channel;
        this.encoding = encoding;
        this.onClosed = onClosed;
        writer = new SocketWriter(channel);
    }

    /** Any thread may call it. That thread encodes the call, so that one event loop does not have to do it for all. */
    void send(int sequence, Payload payload) {
        RequestFrame frame = spare.poll();
        if (frame == null) {
            frame = new RequestFrame(encoding);
        }
        frame.encode(sequence, payload);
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
                RequestFrame frame = frames.remove();
                batch.writeBytes(frame.bytes());
                if (frame.bytes().capacity() <= MAX_SPARE_BYTES) {
                    spare.add(frame);
                }
            }
            writer.send(batch);
        }
        if (!channel.isActive()) {
            onClosed.run();
        }
    }

    private int nextBatchBytes() {
        int bytes = 0;
        for (Iterator<RequestFrame> queued = frames.iterator(); queued.hasNext() && bytes < BATCH_BYTES; ) {
            bytes += queued.next().bytes().readableBytes();
        }
        return bytes;
    }
}
