package rpcbench.provider.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.channels.GatheringByteChannel;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way through a worker, and its reply.
 *
 * <p>Waking the event loop to write a reply costs about as much as the write. So the worker writes it, if the call is the only one
 * that its connection has open. No lock guards that write: a worker that lost its core while it held one would stop the event loop.
 */
final class WorkerCall {
    /** Up to this size, copying to the heap costs less than sharing a pooled buffer between threads. */
    private static final int MAX_HEAP_BYTES = 16 << 10;

    /** Who writes the reply. */
    enum Writer {
        EVENT_LOOP,
        /** The worker will, unless the event loop takes that back first. */
        WORKER,
        WORKER_WRITING,
        WORKER_DONE
    }

    private final int length;
    private final AtomicReference<Writer> writer;
    private ByteBuf request;
    private ByteBuf reply;
    private @Nullable Throwable error;

    /** Takes the next {@code length} bytes. */
    WorkerCall(ByteBuf in, int length, ByteBufAllocator pool, Writer writer) {
        this.length = length;
        this.writer = new AtomicReference<>(writer);
        if (length <= MAX_HEAP_BYTES) {
            byte[] bytes = new byte[length];
            in.readBytes(bytes);
            request = Unpooled.wrappedBuffer(bytes);
            reply = Unpooled.EMPTY_BUFFER;
        } else {
            request = in.readRetainedSlice(length);
            reply = pool.ioBuffer(length + 64);
        }
    }

    int length() {
        return length;
    }

    /** What is left to send. The caller must release it. */
    ByteBuf reply() {
        return reply;
    }

    /** What the processor threw, after which the connection must be closed. */
    @Nullable
    Throwable error() {
        return error;
    }

    /** Makes the reply: the handler's, or else the rejection. */
    void answer(FrameProcessor processor, @Nullable Rejection rejection) {
        try {
            if (length <= MAX_HEAP_BYTES) {
                reply = Unpooled.buffer(length + 64);
            }
            if (rejection == null) {
                processor.process(request, length, reply);
            } else {
                processor.reject(rejection, request, length, reply);
            }
        } catch (TException | RuntimeException | Error e) {
            error = e;
        }
        request.release();
        request = Unpooled.EMPTY_BUFFER;
    }

    /** For the worker. False if the event loop has something left to do for this call. */
    boolean sendTo(GatheringByteChannel socket) {
        // The JDK copies a heap buffer to a direct one of the same size, which each thread then keeps.
        boolean cheap = reply.isDirect() || reply.readableBytes() <= 2 * MAX_HEAP_BYTES;
        if (error != null || !cheap || !writer.compareAndSet(Writer.WORKER, Writer.WORKER_WRITING)) {
            return false;
        }
        try {
            reply.readBytes(socket, reply.readableBytes());
        } catch (IOException e) {
            error = e;
        }
        if (error != null || reply.isReadable()) {
            return false;
        }
        reply.release();
        reply = Unpooled.EMPTY_BUFFER;
        return writer.compareAndSet(Writer.WORKER_WRITING, Writer.WORKER_DONE);
    }

    /** For the event loop. Returns how far the worker had got. Unless it was done, it will hand the call back. */
    Writer takeBack() {
        return writer.getAndSet(Writer.EVENT_LOOP);
    }
}
