package rpcbench.provider.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TProtocolFactory;
import org.jspecify.annotations.Nullable;
import rpcbench.netty.NettyIo;

/**
 * A framed Thrift server that batches writes and, given workers, runs one connection's pipelined requests at once. Start one with
 * {@link #builder}.
 */
public final class NettyThriftServer implements AutoCloseable {
    private final EventLoopGroup loops;
    private final Channel listener;
    private final int port;
    private final @Nullable Workers workers;
    private final ChannelGroup open = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE, true);
    private volatile boolean stopping;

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

    /** Returns once the port accepts connections. Its threads do not keep the JVM running. */
    public NettyThriftServer(TProcessor processor, InetSocketAddress address, Options options) {
        this(
                processor,
                address,
                options,
                options.workers() == null ? null : Workers.of(options.workers(), options.maxQueueWait()),
                true);
    }

    /** The workers stand in for those of the options. */
    NettyThriftServer(
            TProcessor processor,
            InetSocketAddress address,
            Options options,
            @Nullable Workers workers,
            boolean daemon) {
        this.workers = workers;
        // Workers write to the sockets, and only NIO's are safe for that.
        loops = NettyIo.loops(new DefaultThreadFactory("netty-thrift", daemon), options.eventLoops(), workers != null);
        long share = Math.max(options.unfinishedBytes() / options.eventLoops(), 2L * options.maxFrameBytes());
        Map<EventLoop, FrameBudget> budgets = new ConcurrentHashMap<>();
        ChannelFuture bound = NettyIo.server(loops, options.backlog())
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        open.add(channel);
                        FrameBudget budget =
                                budgets.computeIfAbsent(channel.eventLoop(), loop -> new FrameBudget(share));
                        channel.pipeline().addLast(new ServerConnection(channel, processor, options, budget, workers));
                        if (stopping) {
                            drain(channel);
                        }
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        listener = bound.channel();
        if (!bound.isSuccess()) {
            stopThreads();
            throw new UncheckedIOException(new IOException("cannot listen on " + address, bound.cause()));
        }
        port = ((InetSocketAddress) listener.localAddress()).getPort();
    }

    /** Its defaults are safe for handlers that block. */
    public static NettyThriftServerBuilder builder(TProcessor processor) {
        return new NettyThriftServerBuilder(processor);
    }

    public int port() {
        return port;
    }

    /** How it reads its sockets: {@code epoll} or {@code nio}. */
    public String transport() {
        return NettyIo.isEpoll(loops) ? "epoll" : "nio";
    }

    /** The calls that workers are running now. */
    public int runningCalls() {
        return workers == null ? 0 : workers.running();
    }

    /** The calls that wait for a worker now. */
    public int queuedCalls() {
        return workers == null ? 0 : workers.queued();
    }

    /** How many calls were not run, because the queue was full or they had waited too long. */
    public long rejectedCalls() {
        return workers == null ? 0 : workers.refused() + workers.expired();
    }

    /** How many calls were not run because they had waited longer than {@code maxQueueWait}. */
    public long expiredCalls() {
        return workers == null ? 0 : workers.expired();
    }

    /** Runs the action when the server stops listening, for whatever reason. */
    public void onClose(Runnable action) {
        var unused = listener.closeFuture().addListener(closed -> action.run());
    }

    /**
     * Stops listening, finishes the calls that have arrived, and rejects later ones. Each connection is closed once its replies are
     * sent. Whatever is left when the time is up is closed at once. Do not call it from a handler.
     *
     * @return whether everything finished in time
     */
    public boolean stop(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        stopping = true;
        if (loops.isShuttingDown()) {
            return isIdle();
        }
        listener.close().awaitUninterruptibly(limit.toNanos(), TimeUnit.NANOSECONDS);
        open.forEach(NettyThriftServer::drain);
        while (!isIdle()
                && System.nanoTime() - deadline < 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
        boolean finished = isIdle();
        close();
        return finished;
    }

    /** Closes every connection at once, and interrupts the server's own workers. An executor that it was given is left running. */
    @Override
    public void close() {
        if (!loops.isShuttingDown()) {
            // An event loop that is told to stop at once can end without closing its channels.
            listener.close().awaitUninterruptibly();
            open.close().awaitUninterruptibly();
            stopThreads();
        }
    }

    private static void drain(Channel channel) {
        channel.eventLoop().execute(() -> {
            ServerConnection connection = channel.pipeline().get(ServerConnection.class);
            if (connection != null) {
                connection.stop();
            }
        });
    }

    /** A one-way call can still be running after its connection has closed. */
    private boolean isIdle() {
        return open.isEmpty() && (workers == null || workers.isIdle());
    }

    private void stopThreads() {
        if (workers != null) {
            workers.stop();
        }
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
