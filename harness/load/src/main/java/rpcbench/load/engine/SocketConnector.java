package rpcbench.load.engine;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.wire.FailureKind;

/**
 * Opens real sockets to one address.
 *
 * @param sources gives the local end for a target, or null to leave it to the system
 */
record SocketConnector(
        InetSocketAddress address,
        ProtocolAdapter adapter,
        Bootstrap bootstrap,
        Function<InetAddress, @Nullable InetSocketAddress> sources,
        boolean keepAlive)
        implements Connector {
    @Override
    public void open(Consumer<Channel> setUp, BiConsumer<FailureKind, String> failed) {
        ChannelFuture connecting = bootstrap
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel opening) {
                        if (adapter.needsOtherPort()) {
                            opening.pipeline().addLast(new PortCheck(address.getPort(), () -> open(setUp, failed)));
                        }
                        setUp.accept(opening);
                    }
                })
                .connect(address, sources.apply(address.getAddress()));
        Runnable check = () -> Optional.ofNullable(connecting.cause())
                .ifPresent(cause -> failed.accept(
                        FailureKind.ofSocketError(cause).orElse(FailureKind.REFUSED), FailureKind.describe(cause)));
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
