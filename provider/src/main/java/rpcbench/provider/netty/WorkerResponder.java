package rpcbench.provider.netty;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Runs the requests of one connection on workers, all at once, and writes together whatever has finished. */
final class WorkerResponder implements Responder {
    private static final int MAX_CALLS = 1024;
    private static final int MAX_BYTES = 4 << 20;

    private final Channel channel;
    private final Supplier<FrameProcessor> processors;
    private final Executor workers;
    private final boolean inOrder;
    private final QueueWaitLimit waitLimit;
    private final Runnable onRoom;
    private final Set<Call> open = new LinkedHashSet<>();
    private final Queue<Call> finished = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean collecting = new AtomicBoolean();
    private long openBytes;
    private volatile boolean closed;

    /** @param onRoom run on the event loop after replies have been written, when there may be room for more calls */
    WorkerResponder(
            Channel channel,
            Supplier<FrameProcessor> processors,
            Executor workers,
            boolean inOrder,
            QueueWaitLimit waitLimit,
            Runnable onRoom) {
        this.channel = channel;
        this.processors = processors;
        this.workers = workers;
        this.inOrder = inOrder;
        this.waitLimit = waitLimit;
        this.onRoom = onRoom;
    }

    @Override
    public void accept(ByteBuf in, int length) {
        Call call = new Call(in.readRetainedSlice(length), channel.alloc().ioBuffer(length + 64));
        try {
            workers.execute(call);
        } catch (RejectedExecutionException e) {
            call.request.release();
            call.reply.release();
            throw e;
        }
        open.add(call);
        openBytes += length;
    }

    @Override
    public boolean hasRoom() {
        return open.size() < MAX_CALLS && openBytes < MAX_BYTES;
    }

    @Override
    public void flush() {}

    /** Calls that are still running free their own replies, since the event loop may be gone by then. */
    @Override
    public void discard() {
        closed = true;
        open.stream().filter(call -> call.collected).forEach(call -> call.reply.release());
        open.clear();
        releaseFinished();
    }

    private void releaseFinished() {
        for (Call call = finished.poll(); call != null; call = finished.poll()) {
            call.reply.release();
        }
    }

    private void collect() {
        collecting.set(false);
        for (Call call = finished.poll(); call != null; call = finished.poll()) {
            call.collected = true;
            if (!inOrder) {
                write(call);
            }
        }
        while (inOrder && !open.isEmpty() && open.iterator().next().collected) {
            write(open.iterator().next());
        }
        channel.flush();
        onRoom.run();
    }

    private void write(Call call) {
        open.remove(call);
        openBytes -= call.length;
        var unused = channel.write(call.reply, channel.voidPromise());
        if (call.error != null) {
            channel.pipeline().fireExceptionCaught(call.error);
        }
    }

    private final class Call implements Runnable {
        private final ByteBuf request;
        private final ByteBuf reply;
        private final int length;
        private final long queuedNanos = waitLimit.now();
        private @Nullable Throwable error;
        private boolean collected;

        Call(ByteBuf request, ByteBuf reply) {
            this.request = request;
            this.reply = reply;
            length = request.readableBytes();
        }

        @Override
        public void run() {
            try {
                if (waitLimit.rejects(queuedNanos)) {
                    processors.get().reject(request, length, reply);
                } else {
                    processors.get().process(request, length, reply);
                }
            } catch (TException | RuntimeException | Error e) {
                error = e;
            }
            request.release();
            finished.add(this);
            if (closed) {
                releaseFinished();
            } else if (collecting.compareAndSet(false, true)) {
                channel.eventLoop().execute(WorkerResponder.this::collect);
            }
        }
    }
}
