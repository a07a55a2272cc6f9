package rpcbench.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;

/** Netty on epoll where there is one, and on NIO elsewhere. */
public final class NettyIo {
    private static final boolean EPOLL = Epoll.isAvailable();

    /** The default allocator copies more slowly, and under pipelined load keeps allocating and zeroing new chunks. */
    private static final ByteBufAllocator BUFFERS = PooledByteBufAllocator.DEFAULT;

    private NettyIo() {}

    public static boolean isEpoll(EventLoopGroup loops) {
        return EPOLL && ((IoEventLoopGroup) loops).isCompatible(EpollIoHandle.class);
    }

    public static EventLoopGroup loops(String name, int threads) {
        return loops(new DefaultThreadFactory(name, true), threads, false);
    }

    /** With {@code nio}, they use NIO even where there is epoll. */
    public static EventLoopGroup loops(ThreadFactory factory, int threads, boolean nio) {
        return new MultiThreadIoEventLoopGroup(
                threads, factory, EPOLL && !nio ? EpollHandler.newFactory() : NioIoHandler.newFactory());
    }

    public static Bootstrap client(EventLoopGroup loops, Duration connectTimeout) {
        return new Bootstrap()
                .group(loops)
                .channelFactory(() -> EPOLL ? new EpollSocketChannel() : new NioSocketChannel())
                .disableResolver()
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) Math.max(1, connectTimeout.toMillis()))
                .option(ChannelOption.ALLOCATOR, BUFFERS)
                .option(ChannelOption.RECVBUF_ALLOCATOR, new ReadBuffers())
                .option(ChannelOption.TCP_NODELAY, true);
    }

    public static ServerBootstrap server(EventLoopGroup loops, int backlog) {
        return new ServerBootstrap()
                .group(loops)
                .channel(isEpoll(loops) ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                .option(ChannelOption.SO_BACKLOG, backlog)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOCATOR, BUFFERS)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new ReadBuffers())
                .childOption(ChannelOption.TCP_NODELAY, true);
    }
}
