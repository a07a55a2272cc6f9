package rpcbench.agent.relay;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import rpcbench.core.FailureKind;
import rpcbench.netty.NettyIo;
import rpcbench.process.control.PeerException;

/**
 * Accepts connections and joins each to a new connection to one server. It keeps the order of the bytes, passes on closes, and
 * stops reading from one side while the other is slow. Thread-safe.
 *
 * <p>The server's bytes wait for the whole round trip and the client's do not wait. Callers see the same times as with half in
 * each direction, and a call pays for one timer, not two. A new connection waits one more round trip, as for a handshake.
 */
public final class Relay implements AutoCloseable {
    private static final int BACKLOG = 4096;
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(30);

    private final InetSocketAddress server;
    private final Supplier<ConnectionListener> listeners;
    private final ChannelGroup open = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE, true);
    private final RelayTimer timer = new RelayTimer();
    private final int port;
    private volatile long roundTripNanos;
    private volatile long handshakeNanos;

    /**
     * Returns once it accepts connections, which it passes on with no delay.
     *
     * @param loops from {@link NettyIo#loops}; they are the caller's to stop
     * @param listeners makes one for each connection
     */
    public Relay(
            EventLoopGroup loops,
            InetSocketAddress address,
            InetSocketAddress server,
            Supplier<ConnectionListener> listeners) {
        this.server = server;
        this.listeners = listeners;
        ChannelFuture bound = NettyIo.server(loops, BACKLOG)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel client) {
                        connect(client);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new PeerException("cannot listen on %s:%d: %s"
                    .formatted(address.getHostString(), address.getPort(), FailureKind.describe(bound.cause())));
        }
        open.add(bound.channel());
        port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    public int port() {
        return port;
    }

    /** Holds for the bytes that arrive from now on, on open connections too. */
    public void setRoundTrip(Duration roundTrip) {
        setReplyDelay(roundTrip);
        handshakeNanos = roundTrip.toNanos();
    }

    /** The same for a server that is slow, and not far away: a new connection does not wait. */
    public void setReplyDelay(Duration delay) {
        roundTripNanos = delay.toNanos();
        handshakeNanos = 0;
    }

    /** Stops listening, and closes every connection at once. */
    @Override
    public void close() {
        open.close().awaitUninterruptibly();
    }

    /** Both channels are on one event loop, so nothing that they share needs a lock. */
    private void connect(Channel client) {
        long handshakeEndNanos = System.nanoTime() + handshakeNanos;
        open.add(client);
        GuardedListener listener = new GuardedListener(listeners.get());
        var unusedClose = client.closeFuture().addListener(closed -> listener.closed());
        ChannelFuture connecting = NettyIo.client(client.eventLoop(), CONNECT_LIMIT)
                .option(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .handler(new ChannelInboundHandlerAdapter())
                .connect(server);
        Channel upstream = connecting.channel();
        open.add(upstream);
        Forwarder requests = new Forwarder(client, upstream, () -> 0, timer, listener::fromClient);
        Forwarder.join(requests, new Forwarder(upstream, client, () -> roundTripNanos, timer, listener::fromServer));
        var unused = connecting.addListener(done -> {
            Runnable afterHandshake = () -> {
                requests.release();
                if (!done.isSuccess()) {
                    var unusedFuture = client.close();
                }
            };
            timer.schedule(client.eventLoop(), handshakeEndNanos - System.nanoTime(), afterHandshake);
        });
    }

    /** A fault in a listener must not break the traffic that it watches. */
    private static final class GuardedListener {
        private ConnectionListener listener;

        GuardedListener(ConnectionListener listener) {
            this.listener = listener;
        }

        void fromClient(ByteBuf bytes) {
            tell(each -> each.fromClient(bytes.slice()));
        }

        void fromServer(ByteBuf bytes) {
            tell(each -> each.fromServer(bytes.slice()));
        }

        void closed() {
            tell(ConnectionListener::closed);
        }

        private void tell(Consumer<ConnectionListener> event) {
            try {
                event.accept(listener);
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(Relay.class)
                        .warn("a relayed connection is no longer watched: {}", FailureKind.describe(e));
                listener = ConnectionListener.NONE;
            }
        }
    }
}
