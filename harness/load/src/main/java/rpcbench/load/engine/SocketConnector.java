package rpcbench.load.engine;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ConnectTimeoutException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.load.protocol.ProtocolAdapter;

/** Opens the real sockets of one connection. */
final class SocketConnector implements Connector {
    private final Supplier<ServerAddresses.Server> assigned;
    private final Function<Endpoint, ProtocolAdapter> adapters;
    private final Bootstrap bootstrap;
    private final Function<InetAddress, @Nullable InetSocketAddress> sources;
    private final boolean keepAlive;
    private ServerAddresses.Server server;
    private ProtocolAdapter adapter;
    private boolean usesFallback;

    /**
     * @param assigned gives the server that the connection should call now
     * @param sources gives the local end for a server, or null to leave it to the system
     */
    SocketConnector(
            Supplier<ServerAddresses.Server> assigned,
            Function<Endpoint, ProtocolAdapter> adapters,
            Bootstrap bootstrap,
            Function<InetAddress, @Nullable InetSocketAddress> sources,
            boolean keepAlive) {
        this.assigned = assigned;
        this.adapters = adapters;
        this.bootstrap = bootstrap;
        this.sources = sources;
        this.keepAlive = keepAlive;
        server = assigned.get();
        adapter = adapters.apply(server.endpoint());
    }

    @Override
    public InetSocketAddress address() {
        return usesFallback && server.fallback() != null ? server.fallback() : server.address();
    }

    @Override
    public ProtocolAdapter adapter() {
        return adapter;
    }

    @Override
    public boolean keepAlive() {
        return keepAlive;
    }

    @Override
    public boolean followServer() {
        ServerAddresses.Server next = assigned.get();
        if (next.equals(server)) {
            return false;
        }
        server = next;
        adapter = adapters.apply(next.endpoint());
        usesFallback = false;
        return true;
    }

    /** If one IP version takes no connection, it tries the other, and keeps to the one that works. */
    @Override
    public void open(Consumer<Channel> setUp, BiConsumer<FailureKind, String> failed) {
        Consumer<Throwable> report = cause -> failed.accept(
                FailureKind.ofSocketError(cause).orElse(FailureKind.REFUSED), FailureKind.describe(cause));
        connect(setUp, first -> {
            usesFallback = server.fallback() != null && !usesFallback;
            boolean outOfTime = first instanceof ClosedChannelException || first instanceof ConnectTimeoutException;
            if (server.fallback() == null || outOfTime) {
                report.accept(first);
                return;
            }
            connect(setUp, second -> {
                Throwable ofPreferred = usesFallback ? first : second;
                usesFallback = false;
                report.accept(ofPreferred);
            });
        });
    }

    private void connect(Consumer<Channel> setUp, Consumer<Throwable> failed) {
        InetSocketAddress address = address();
        ChannelFuture connecting = bootstrap
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel opening) {
                        if (adapter.needsOtherPort()) {
                            opening.pipeline().addLast(new PortCheck(address.getPort(), () -> connect(setUp, failed)));
                        }
                        setUp.accept(opening);
                    }
                })
                .connect(address, sources.apply(address.getAddress()));
        Runnable check = () -> Optional.ofNullable(connecting.cause()).ifPresent(failed);
        // With no descriptor left there is no channel, and its listeners would run on another thread.
        if (connecting.isDone()) {
            check.run();
        } else {
            var unused = connecting.addListener(ended -> check.run());
        }
    }

    /** Replaces a socket that was given the server's port number. The handlers after it hear nothing of that one. */
    private static final class PortCheck extends ChannelInboundHandlerAdapter {
        private final int serverPort;
        private final Runnable replace;

        PortCheck(int serverPort, Runnable replace) {
            this.serverPort = serverPort;
            this.replace = replace;
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            if (context.channel().isOpen()
                    && context.channel().localAddress() instanceof InetSocketAddress local
                    && local.getPort() == serverPort) {
                var unused = context.close();
                replace.run();
            } else {
                context.fireChannelActive();
                context.pipeline().remove(this);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {}
    }
}
