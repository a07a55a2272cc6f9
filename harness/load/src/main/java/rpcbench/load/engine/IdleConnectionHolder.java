package rpcbench.load.engine;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.SourceAddresses;
import rpcbench.core.settings.Keys;
import rpcbench.load.protocol.BrokenReply;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.ReplyListener;
import rpcbench.load.protocol.Session;
import rpcbench.model.HoldSpec;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.RequestCounts;
import rpcbench.model.RequestNumbers;
import rpcbench.netty.NettyIo;

/** Opens many connections, and keeps them. Its state is touched only on its one event loop. */
public final class IdleConnectionHolder implements AutoCloseable {
    /** More at once would overflow a server's accept queue. One that takes over a second is no longer counted. */
    private static final int OPENING_AT_ONCE = 256;

    private static final long OPEN_INTERVAL_NANOS = Duration.ofMillis(10).toNanos();

    private final HoldSpec spec;
    private final PreparedTarget target;
    private final EventLoopGroup loops = NettyIo.loops("holder", 1);
    private final EventLoop loop = loops.next();
    private final Bootstrap bootstrap;
    private final ServerAddresses addresses;
    private final Map<Endpoint, ProtocolAdapter> adapters = new HashMap<>();
    private final List<InetAddress> sources;
    private final SourceAddresses loopback = new SourceAddresses(true, 0);
    private final long timeoutNanos;
    private final long startNanos = System.nanoTime();
    private final List<IdleConnection> all = new ArrayList<>();
    private final Set<IdleConnection> opening = new HashSet<>();
    private final Map<FailureKind, Long> neverOpened = new EnumMap<>(FailureKind.class);
    private final Map<FailureKind, Long> lost = new EnumMap<>(FailureKind.class);
    private final Map<FailureKind, String> examples = new EnumMap<>(FailureKind.class);
    private final RequestNumbers numbers;
    private long requestsSent;
    private int open;
    private long requestsOk;
    private long requestsFailed;

    /** Starts opening them. */
    public IdleConnectionHolder(HoldSpec spec, PreparedTarget target) {
        this.spec = spec;
        this.target = target;
        addresses = new ServerAddresses(target);
        numbers = new RequestNumbers(0, spec.share(), spec.settings().get(Keys.CONSUMERS));
        sources = spec.sources().stream()
                .map(source -> Endpoint.addressesOf(source).get(0))
                .toList();
        timeoutNanos = spec.settings().get(Keys.TIMEOUT).toNanos();
        bootstrap = NettyIo.client(loop, Duration.ofNanos(timeoutNanos).plusSeconds(1));
        var unused = loop.scheduleAtFixedRate(this::openMore, 0, OPEN_INTERVAL_NANOS, TimeUnit.NANOSECONDS);
    }

    public IdleConnectionCounts state() {
        return loop.submit(() -> new IdleConnectionCounts(
                        spec.connections(),
                        open,
                        new TreeMap<>(neverOpened),
                        new TreeMap<>(lost),
                        new TreeMap<>(examples),
                        new RequestCounts(requestsOk, requestsFailed)))
                .syncUninterruptibly()
                .getNow();
    }

    @Override
    public void close() {
        loop.submit(() -> all.forEach(IdleConnection::end)).syncUninterruptibly();
        loops.shutdownGracefully(0, 10, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private void openMore() {
        long now = System.nanoTime();
        double due = spec.ramp().isZero()
                ? 1
                : Math.min(1, (double) (now - startNanos) / spec.ramp().toNanos());
        opening.removeIf(connection -> now - connection.sinceNanos > 1_000_000_000);
        for (int pending = opening.size();
                pending < OPENING_AT_ONCE && all.size() < due * spec.connections() && !loop.isShuttingDown();
                pending++) {
            IdleConnection connection = new IdleConnection(all.size());
            all.add(connection);
            opening.add(connection);
            connection.connect();
        }
    }

    /** One connection. It is never opened again. */
    @Sharable
    private final class IdleConnection extends ChannelInboundHandlerAdapter implements ReplyListener {
        private final int index;
        private final long sinceNanos = System.nanoTime();
        private @Nullable Channel channel;
        private @Nullable Session session;
        private @Nullable Future<?> timer;
        private long requestId;
        private long number;
        private boolean awaitingReply;
        private boolean established;
        private boolean toldToLeave;
        private boolean ended;

        IdleConnection(int index) {
            this.index = index;
        }

        void connect() {
            Connector connector = new SocketConnector(
                    () -> addresses.at(index),
                    endpoint -> adapters.computeIfAbsent(endpoint, target.adapters()),
                    bootstrap,
                    this::source,
                    true);
            after(timeoutNanos, () -> fail(FailureKind.CONNECT_TIMEOUT, "no connection in time"));
            connector.open(
                    opened -> {
                        channel = opened;
                        session = connector.adapter().attach(opened, this);
                        opened.pipeline().addLast(this);
                    },
                    this::fail);
        }

        private @Nullable InetSocketAddress source(InetAddress server) {
            return sources.isEmpty()
                    ? loopback.next(server)
                    : new InetSocketAddress(sources.get(index / addresses.size() % sources.size()), 0);
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            if (spec.greets()) {
                sendRequest();
            } else {
                becomeIdle();
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            closing();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            fail(BrokenReply.kindOf(cause), FailureKind.describe(cause));
        }

        @Override
        public long claim(int tag) {
            return awaitingReply && tag == (requestId & Session.TAG_MASK) ? requestId : -1;
        }

        @Override
        public int request(long id) {
            return target.deck().request(requestNumber(id));
        }

        @Override
        public long requestNumber(long id) {
            return number;
        }

        @Override
        public void succeeded(long id, long bytes) {
            requestsOk++;
            becomeIdle();
        }

        /** An error is an answer too, and shows that the connection is served. */
        @Override
        public void failed(long id, FailureKind kind, String message) {
            requestsFailed++;
            becomeIdle();
        }

        @Override
        public void sawStatus(int status) {}

        /** A server that shuts down waits for its clients to go, so the connection ends as soon as it owes no reply. */
        @Override
        public void leaving() {
            toldToLeave = true;
            if (!awaitingReply) {
                fail(FailureKind.RESET, "the server asked for no more requests on the connection");
            }
        }

        @Override
        public void closing() {
            fail(FailureKind.RESET, "the server closed the connection");
        }

        void end() {
            ended = true;
            awaitingReply = false;
            opening.remove(this);
            cancelTimer();
            if (channel != null) {
                var unused = channel.close();
            }
        }

        private void sendRequest() {
            awaitingReply = true;
            number = numbers.at(requestsSent++, target.deck().cycleLength(), Long.MAX_VALUE);
            after(
                    timeoutNanos,
                    () -> fail(FailureKind.TIMEOUT, "the connection was open, but its request got no reply in time"));
            requireNonNull(session).write(++requestId);
            session.flush();
        }

        private void becomeIdle() {
            awaitingReply = false;
            cancelTimer();
            opening.remove(this);
            Duration heartbeat = spec.heartbeat();
            if (heartbeat != null) {
                // The first wait is random, so that connections that opened together do not send heartbeats together.
                after(
                        established
                                ? heartbeat.toNanos()
                                : 1 + ThreadLocalRandom.current().nextLong(heartbeat.toNanos()),
                        this::sendRequest);
            }
            open += established ? 0 : 1;
            established = true;
            if (toldToLeave) {
                leaving();
            }
        }

        private void fail(FailureKind kind, String message) {
            if (!ended) {
                open -= established ? 1 : 0;
                requestsFailed += awaitingReply ? 1 : 0;
                (established ? lost : neverOpened).merge(kind, 1L, Long::sum);
                examples.computeIfAbsent(kind, first -> target.scrubber().apply(message));
                end();
            }
        }

        private void after(long nanos, Runnable action) {
            cancelTimer();
            timer = loop.schedule(action, nanos, TimeUnit.NANOSECONDS);
        }

        private void cancelTimer() {
            if (timer != null) {
                timer.cancel(false);
            }
        }
    }
}
