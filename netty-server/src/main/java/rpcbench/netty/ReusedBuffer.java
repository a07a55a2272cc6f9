package rpcbench.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.util.concurrent.FastThreadLocal;

/** Gives an event loop the same buffer again and again, which costs less than taking one from a pool each time. */
final class ReusedBuffer {
    /** Netty's leak detector picks a few buffers and makes them slow, so none is kept for long. */
    private static final int MAX_USES = 256;

    private ByteBuf kept = Unpooled.EMPTY_BUFFER;
    private int uses;

    /** One for each thread, released when the thread ends. */
    static FastThreadLocal<ReusedBuffer> perThread() {
        return new FastThreadLocal<>() {
            @Override
            protected ReusedBuffer initialValue() {
                return new ReusedBuffer();
            }

            @Override
            protected void onRemoval(ReusedBuffer own) {
                own.kept.release();
            }
        };
    }

    /** An empty buffer of about that size, which the caller must release. It is a new one if the last is still in use. */
    ByteBuf take(ByteBufAllocator allocator, int bytes) {
        if (++uses >= MAX_USES || kept.refCnt() > 1 || kept.capacity() < bytes || kept.capacity() / 2 > bytes) {
            ByteBuf fresh = allocator.ioBuffer(bytes);
            kept.release();
            kept = fresh;
            uses = 0;
        }
        return kept.clear().retain();
    }
}
