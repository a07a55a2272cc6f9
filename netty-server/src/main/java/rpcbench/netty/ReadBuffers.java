package rpcbench.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;
import io.netty.util.concurrent.FastThreadLocal;

/** Chooses the buffer for each read: the event loop's last one again, if it is free and fits the connection's reads. */
// Netty marks Handle as deprecated, but its allocators must still return one.
@SuppressWarnings("deprecation")
final class ReadBuffers extends AdaptiveRecvByteBufAllocator {
    private static final FastThreadLocal<ReusedBuffer> BUFFER = ReusedBuffer.perThread();

    /** Lets a large frame arrive in one read. Netty's own limit is 64 KB. */
    ReadBuffers() {
        super(64, 2048, 256 << 10);
    }

    @Override
    public Handle newHandle() {
        return new ReusingHandle((ExtendedHandle) super.newHandle());
    }

    private static final class ReusingHandle extends DelegatingHandle implements ExtendedHandle {
        private final ExtendedHandle sizes;

        ReusingHandle(ExtendedHandle sizes) {
            super(sizes);
            this.sizes = sizes;
        }

        @Override
        public ByteBuf allocate(ByteBufAllocator allocator) {
            return BUFFER.get().take(allocator, guess());
        }

        @Override
        public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
            return sizes.continueReading(maybeMoreData);
        }
    }
}
