package rpcbench.wire.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/** Lets a Thrift protocol read from or write to one Netty buffer after another. It owns none of them. Not thread-safe. */
public final class ByteBufTransport extends TTransport {
    private final TConfiguration configuration = new TConfiguration();
    private ByteBuf buffer = Unpooled.EMPTY_BUFFER;

    public ByteBufTransport over(ByteBuf next) {
        buffer = next;
        return this;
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
