package rpcbench.provider.netty;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.nio.AbstractNioChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rpcbench.netty.SocketWriter;
import rpcbench.provider.netty.WorkerCall.Writer;

/** Runs the requests of one connection on workers, all at once, and writes together whatever has finished. */
final class WorkerResponder implements Responder {
    private static final int MAX_CALLS = 1024;
    private static final int MAX_BYTES = 4 << 20;

    private final Channel channel;

    /** The JDK's own channel, which another thread can write to with no risk that it has been closed and its descriptor reused. */
    private final SocketChannel socket;

    private final Supplier<FrameProcessor> processors;
    private final Workers workers;
    private final boolean inOrder;
    private final Runnable onRoom;

    /** The calls that have not been answered, oldest first. */
    private final Set<WorkerCall> open = new LinkedHashSet<>();

    /** Those of them that the event loop has been handed back, and that wait for an earlier reply. */
    private final Set<WorkerCall> ready = new LinkedHashSet<>();

    private final Queue<WorkerCall> finished = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean collecting = new AtomicBoolean();

    /** The last call, if its worker was allowed to write the reply. */
    private @Nullable WorkerCall alone;

    /** A call whose worker may have written part of its reply, so that no other reply may go before it. */
    private @Nullable WorkerCall begun;

    private long openBytes;
    private boolean firstCall = true;
    private boolean stopping;
    private volatile boolean closed;

    /** @param onRoom run on the event loop after replies have been written, when there may be room for more calls */
    WorkerResponder(
            Channel channel, Supplier<FrameProcessor> processors, Workers workers, boolean inOrder, Runnable onRoom) {
        this.channel = channel;
        socket = (SocketChannel) ((AbstractNioChannel) channel).unsafe().ch();
        this.processors = processors;
        this.workers = workers;
        this.inOrder = inOrder;
        this.onRoom = onRoom;
    }

    @Override
    public void accept(ByteBuf in, int length) {
        takeBackWrite();
        // Closing a socket waits for a write that is under way, and a client that connects for each call closes after
        // the first.
        boolean workerWrites = !firstCall
                && !stopping
                && open.isEmpty()
                && length < MAX_BYTES
                && SocketWriter.nothingIsQueued(channel);
        firstCall = false;
        WorkerCall call = new WorkerCall(in, length, channel.alloc(), workerWrites ? Writer.WORKER : Writer.EVENT_LOOP);
        alone = workerWrites ? call : null;
        open.add(call);
        openBytes += length;
        long queuedNanos = workers.now();
        if (stopping || !workers.offer(() -> run(call, queuedNanos))) {
            call.answer(processors.get(), stopping ? Rejection.STOPPING : Rejection.QUEUE_FULL);
            handBack(call);
        }
    }

    @Override
    public boolean hasRoom() {
        return open.size() < MAX_CALLS && openBytes < MAX_BYTES;
    }

    @Override
    public boolean drain() {
        stopping = true;
        takeBackWrite();
        return open.isEmpty();
    }

    @Override
    public void flush() {}

    /** Calls that are still running free their own replies, since the event loop may be gone by then. */
    @Override
    public void discard() {
        closed = true;
        ready.forEach(call -> call.reply().release());
        ready.clear();
        open.clear();
        releaseFinished();
    }

    /** On a worker. */
    private void run(WorkerCall call, long queuedNanos) {
        boolean inTime = workers.begin(queuedNanos);
        try {
            call.answer(processors.get(), inTime ? null : Rejection.WAITED_TOO_LONG);
        } finally {
            workers.end();
        }
        if (!call.sendTo(socket)) {
            handBack(call);
        }
    }

    /** On any thread. */
    private void handBack(WorkerCall call) {
        finished.add(call);
        if (closed) {
            releaseFinished();
        } else if (collecting.compareAndSet(false, true)) {
            try {
                channel.eventLoop().execute(this::collect);
            } catch (RejectedExecutionException loopHasEnded) {
                releaseFinished();
            }
        }
    }

    private void releaseFinished() {
        for (WorkerCall call = finished.poll(); call != null; call = finished.poll()) {
            call.reply().release();
        }
    }

    /** After this, no worker starts a write. */
    private void takeBackWrite() {
        WorkerCall call = alone;
        if (call != null) {
            alone = null;
            Writer was = call.takeBack();
            if (was == Writer.WORKER_DONE) {
                forget(call);
            } else if (was == Writer.WORKER_WRITING) {
                begun = call;
            }
        }
    }

    private void collect() {
        collecting.set(false);
        if (closed) {
            releaseFinished();
            return;
        }
        takeBackWrite();
        for (WorkerCall call = finished.poll(); call != null; call = finished.poll()) {
            ready.add(call);
        }
        for (WorkerCall call = next(); call != null; call = next()) {
            write(call);
        }
        channel.flush();
        onRoom.run();
    }

    private @Nullable WorkerCall next() {
        if (ready.isEmpty()) {
            return null;
        }
        WorkerCall next =
                begun != null ? begun : (inOrder ? open : ready).iterator().next();
        return ready.remove(next) ? next : null;
    }

    private void write(WorkerCall call) {
        begun = null;
        forget(call);
        var unused = channel.write(call.reply(), channel.voidPromise());
        Throwable error = call.error();
        if (error != null) {
            channel.flush();
            channel.pipeline().fireExceptionCaught(error);
        }
    }

    private void forget(WorkerCall call) {
        open.remove(call);
        openBytes -= call.length();
    }
}
