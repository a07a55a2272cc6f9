package rpcbench.netty;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelOutboundHandler;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Sends one connection's bytes. They go straight to the socket when nothing waits before them, and through Netty's queue
 * otherwise. Used on the connection's event loop only.
 */
public final class SocketWriter {
    private static final FastThreadLocal<ReusedBuffer> BUFFER = ReusedBuffer.perThread();

    private final Channel channel;

    /** Null if all writes must go through the pipeline: with NIO, or with a handler such as TLS that changes them. */
    private final @Nullable Socket socket;

    /** The channel must already have all its outbound handlers. */
    public SocketWriter(Channel channel) {
        this.channel = channel;
        boolean plain =
                channel.pipeline().toMap().values().stream().noneMatch(ChannelOutboundHandler.class::isInstance);
        socket = plain && channel instanceof UnixChannel unix && unix.fd() instanceof Socket own ? own : null;
    }

    /** An empty buffer, to fill and then to send or release. */
    public ByteBuf buffer(int bytes) {
        return BUFFER.get().take(channel.alloc(), bytes);
    }

    /** Releases the buffer once it is sent. A failure is passed to the pipeline's {@code exceptionCaught}. */
    public void send(ByteBuf bytes) {
        if (socket != null && bytes.hasMemoryAddress() && nothingIsQueued(channel)) {
            try {
                bytes.skipBytes(socket.sendAddress(bytes.memoryAddress(), bytes.readerIndex(), bytes.writerIndex()));
            } catch (IOException e) {
                bytes.clear();
                channel.pipeline().fireExceptionCaught(e);
            }
        }
        if (bytes.isReadable()) {
            var unused = channel.writeAndFlush(bytes, channel.voidPromise());
        } else {
            bytes.release();
        }
    }

    /** Whether the channel is open, and all that was written to it has reached its socket. */
    public static boolean nothingIsQueued(Channel channel) {
        ChannelOutboundBuffer queue = channel.unsafe().outboundBuffer();
        return queue != null && queue.totalPendingWriteBytes() == 0;
    }
}
