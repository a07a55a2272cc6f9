package rpcbench.provider.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.apache.thrift.TProcessor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import rpcbench.netty.FrameDecoder;

/** Feeds one client's frames to a responder, and stops reading while the client or the responder cannot keep up. */
final class ServerConnection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(NettyThriftServer.class);

    private final Channel channel;
    private final int maxFrameBytes;
    private final FrameBudget budget;
    private final Responder responder;
    private ByteBuf received = Unpooled.EMPTY_BUFFER;
    private boolean serving;
    private boolean stopping;

    ServerConnection(
            Channel channel,
            TProcessor processor,
            NettyThriftServer.Options options,
            FrameBudget budget,
            @Nullable Workers workers) {
        this.channel = channel;
        this.budget = budget;
        maxFrameBytes = options.maxFrameBytes();
        Supplier<FrameProcessor> processors = () -> new FrameProcessor(processor, options.protocols());
        responder = workers == null
                ? new InlineResponder(channel, processors.get())
                : new WorkerResponder(channel, processors, workers, options.inOrder(), this::serve);
    }

    /** Answers the calls that have arrived, rejects later ones, and then closes the connection. */
    void stop() {
        stopping = true;
        serve();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        received = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context.alloc(), received, (ByteBuf) bytes);
        serve();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        serve();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof Error) {
            LOG.error("closing {}", channel.remoteAddress(), cause);
        } else {
            LOG.debug("closing {}", channel.remoteAddress(), cause);
        }
        var unused = channel.close();
        if (!serving) {
            releaseReceived();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        releaseReceived();
        responder.discard();
    }

    /** A write inside the loop can cause another call of this method, which the flag turns into a no-op. */
    private void serve() {
        if (serving) {
            return;
        }
        serving = true;
        try {
            serveCompleteFrames();
        } catch (TException | RuntimeException e) {
            responder.flush();
            channel.pipeline().fireExceptionCaught(e);
        } finally {
            serving = false;
        }
        if (stopping && responder.drain() && !received.isReadable()) {
            var unused = channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        }
        // Setting it is an atomic write, and it seldom changes.
        boolean read = canServe();
        if (read != channel.config().isAutoRead()) {
            channel.config().setAutoRead(read);
        }
        if (!received.isReadable() || !channel.isActive()) {
            releaseReceived();
            return;
        }
        if (received.refCnt() == 1) {
            received.discardSomeReadBytes();
        }
        budget.hold(channel, received.capacity());
    }

    private void serveCompleteFrames() throws TException {
        while (canServe()) {
            int length = FrameDecoder.completeFrame(received, maxFrameBytes);
            if (length < 0) {
                break;
            }
            responder.accept(received.skipBytes(Integer.BYTES), length);
        }
        responder.flush();
    }

    private boolean canServe() {
        return channel.isWritable() && responder.hasRoom();
    }

    private void releaseReceived() {
        received.release();
        received = Unpooled.EMPTY_BUFFER;
        budget.release(channel);
    }
}
