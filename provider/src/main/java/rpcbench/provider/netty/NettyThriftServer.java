package rpcbench.provider.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TProtocolFactory;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.NettyIo;

/** A framed Thrift server that batches writes and, given workers, runs one connection's pipelined requests at once. */
public final class NettyThriftServer implements AutoCloseable {
    private final EventLoopGroup loops;
    private final Channel listener;
    private final QueueWaitLimit waitLimit;
    private final ChannelGroup open = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE, true);

    /**
     * How the server runs.
     *
     * @param workers where handlers run, or null for the event loops, which suits only handlers that never block
     * @param inOrder false lets workers answer as they finish, for clients that match replies by sequence id
     * @param unfinishedBytes the most memory that all half-received frames may hold; past it, the connections that
     *     have waited longest are closed. Each event loop gets a share, and room for two frames at least.
     * @param maxQueueWait a call that has waited longer than this for a worker is not run, and is answered with a {@code
     *     TApplicationException}; null for no limit
     */
    public record Options(
            TProtocolFactory protocols,
            int eventLoops,
            @Nullable Executor workers,
            boolean inOrder,
            int backlog,
            int maxFrameBytes,
            long unfinishedBytes,
            @Nullable Duration maxQueueWait) {
        /** With no limit on the wait for a worker. */
        public Options(
                TProtocolFactory protocols,
                int eventLoops,
                @Nullable Executor workers,
                boolean inOrder,
                int backlog,
                int maxFrameBytes,
                long unfinishedBytes) {
            this(protocols, eventLoops, workers, inOrder, backlog, maxFrameBytes, unfinishedBytes, null);
        }
    }

    /** Returns once the port accepts connections. */
    public NettyThriftServer(TProcessor processor, InetSocketAddress address, Options options) {
        loops = NettyIo.loops("netty-thrift", options.eventLoops());
        waitLimit = new QueueWaitLimit(options.maxQueueWait());
        long share = Math.max(options.unfinishedBytes() / options.eventLoops(), 2L * options.maxFrameBytes());
        Map<EventLoop, FrameBudget> budgets = new ConcurrentHashMap<>();
        ChannelFuture bound = NettyIo.server(loops, options.backlog())
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        open.add(channel);
                        FrameBudget budget =
                                budgets.computeIfAbsent(channel.eventLoop(), loop -> new FrameBudget(share));
                        channel.pipeline()
                                .addLast(new ServerConnection(channel, processor, options, budget, waitLimit));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new UncheckedIOException(new IOException("cannot listen on " + address, bound.cause()));
        }
        listener = bound.channel();
        open.add(listener);
    }

    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    /** How many calls were not run because they had waited longer than {@code maxQueueWait}. */
    public long expiredCalls() {
        return waitLimit.rejected();
    }

    /** Runs the action when the server stops listening, for whatever reason. */
    public void onClose(Runnable action) {
        var unused = listener.closeFuture().addListener(closed -> action.run());
    }

    /** Closes every connection at once. The workers are the caller's to stop. */
    @Override
    public void close() {
        // An event loop that is told to stop at once can end without closing its channels.
        open.close().awaitUninterruptibly();
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
