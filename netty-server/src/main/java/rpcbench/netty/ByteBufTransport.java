package rpcbench.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.concurrent.FastThreadLocal;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** Lets a Thrift protocol read from or write to one Netty buffer after another. It owns none of them. Not thread-safe. */
public final class ByteBufTransport extends TTransport {
    private static final int MAX_COPIED_BYTES = 128 << 10;
    private static final FastThreadLocal<byte[]> THREAD_ARRAY = new FastThreadLocal<>();

    private final TConfiguration configuration = new TConfiguration();
    private ByteBuf buffer = Unpooled.EMPTY_BUFFER;
    private byte @Nullable [] copy;

    /** The index in the buffer of the copy's first byte. */
    private int copiedFrom;

    public ByteBufTransport over(ByteBuf next) {
        buffer = next;
        copy = null;
        return this;
    }

    /**
     * For reading. The readable bytes are also copied to an array that this thread uses again and again. A protocol
     * decodes straight from that array, and so needs no new one for each string. What its {@code readBinary} returns is a
     * view of the array, which holds only until this thread next calls this method. Large messages are not copied, and nor is a buffer that has an array of its own.
     */
    public ByteBufTransport overCopy(ByteBuf next) {
        over(next);
        int length = next.readableBytes();
        if (next.hasArray()) {
            copiedFrom = -next.arrayOffset();
            copy = next.array();
        } else if (length <= MAX_COPIED_BYTES) {
            byte[] array = threadArray(length);
            copiedFrom = next.readerIndex();
            next.getBytes(copiedFrom, array, 0, length);
            copy = array;
        }
        return this;
    }

    private static byte[] threadArray(int length) {
        byte[] array = THREAD_ARRAY.get();
        if (array == null || array.length < length) {
            array = new byte[Math.min(2 * length, MAX_COPIED_BYTES)];
            THREAD_ARRAY.set(array);
        }
        return array;
    }

    @Override
    public byte @Nullable [] getBuffer() {
        return copy;
    }

    @Override
    public int getBufferPosition() {
        return buffer.readerIndex() - copiedFrom;
    }

    @Override
    public int getBytesRemainingInBuffer() {
        return copy == null ? -1 : buffer.readableBytes();
    }

    @Override
    public void consumeBuffer(int length) {
        buffer.skipBytes(length);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws TTransportException {
        checkReadBytesAvailable(length);
        buffer.readBytes(into, offset, length);
        return length;
    }

    @Override
    public void write(byte[] from, int offset, int length) {
        buffer.writeBytes(from, offset, length);
    }

    /** Protocols ask this before they allocate, so a length field cannot claim more than its frame holds. */
    @Override
    public void checkReadBytesAvailable(long bytes) throws TTransportException {
        if (bytes < 0 || bytes > buffer.readableBytes()) {
            throw new TTransportException(
                    TTransportException.CORRUPTED_DATA, "the message runs past the end of its frame");
        }
    }

    @Override
    public TConfiguration getConfiguration() {
        return configuration;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void updateKnownMessageSize(long size) {}

    @Override
    public void resetMessageSizeAndConsumedBytes(long size) {}

    @Override
    public void open() {}

    @Override
    public void close() {}
}
