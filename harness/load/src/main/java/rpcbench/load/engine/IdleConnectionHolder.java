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
import rpcbench.load.protocol.BrokenReply;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.ReplyListener;
import rpcbench.load.protocol.Session;
import rpcbench.model.HoldSpec;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.RequestCounts;
import rpcbench.wire.Endpoint;
import rpcbench.wire.FailureKind;
import rpcbench.wire.SourceAddresses;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.transport.NettyIo;

/** Opens many connections, and keeps them. Its state is touched only on its one event loop. */
public final class IdleConnectionHolder implements AutoCloseable {
    /** More at once would overflow a server's accept queue. One that takes over a second gives up its place. */
    private static final int OPENING_AT_ONCE = 256;

    private static final long TURN_NANOS = Duration.ofMillis(10).toNanos();

    private final HoldSpec spec;
    private final PreparedTarget script;
    private final EventLoopGroup loops = NettyIo.loops("holder", 1);
    private final EventLoop loop = loops.next();
    private final Bootstrap bootstrap;
    private final List<Map.Entry<Endpoint, InetSocketAddress>> addresses;
    private final Map<Endpoint, ProtocolAdapter> adapters = new HashMap<>();
    private final List<InetAddress> sources;
    private final SourceAddresses loopback = new SourceAddresses(true, 0);
    private final long timeoutNanos;
    private final long startNanos = System.nanoTime();
    private final List<Kept> all = new ArrayList<>();
    private final Set<Kept> opening = new HashSet<>();
    private final Map<FailureKind, Long> neverOpened = new EnumMap<>(FailureKind.class);
    private final Map<FailureKind, Long> lost = new EnumMap<>(FailureKind.class);
    private final Map<FailureKind, String> examples = new EnumMap<>(FailureKind.class);
    private int open;
    private long beatsOk;
    private long beatsFailed;

    /** Starts opening them. */
    public IdleConnectionHolder(HoldSpec spec, PreparedTarget script) {
        this.spec = spec;
        this.script = script;
        addresses = script.addresses();
        sources = spec.sources().stream()
                .map(source -> Endpoint.addressesOf(source).get(0))
                .toList();
        timeoutNanos = spec.settings().get(Keys.TIMEOUT).toNanos();
        bootstrap = NettyIo.client(loop, Duration.ofNanos(timeoutNanos).plusSeconds(1));
        var unused = loop.scheduleAtFixedRate(this::openMore, 0, TURN_NANOS, TimeUnit.NANOSECONDS);
    }

    public IdleConnectionCounts state() {
        return loop.submit(() -> new IdleConnectionCounts(
                        spec.connections(),
                        open,
                        new TreeMap<>(neverOpened),
                        new TreeMap<>(lost),
                        new TreeMap<>(examples),
                        new RequestCounts(beatsOk, beatsFailed)))
                .syncUninterruptibly()
                .getNow();
    }

    @Override
    public void close() {
        loop.submit(() -> all.forEach(Kept::end)).syncUninterruptibly();
        loops.shutdownGracefully(0, 10, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private void openMore() {
        long now = System.nanoTime();
        double due = spec.ramp().isZero()
                ? 1
                : Math.min(1, (double) (now - startNanos) / spec.ramp().toNanos());
        opening.removeIf(kept -> now - kept.sinceNanos > 1_000_000_000);
        for (int turn = opening.size();
                turn < OPENING_AT_ONCE && all.size() < due * spec.connections() && !loop.isShuttingDown();
                turn++) {
            Kept kept = new Kept(all.size());
            all.add(kept);
            opening.add(kept);
            kept.connect();
        }
    }

    /** One connection. It is never opened again. */
    @Sharable
    private final class Kept extends ChannelInboundHandlerAdapter implements ReplyListener {
        private final int index;
        private final long sinceNanos = System.nanoTime();
        private @Nullable Channel channel;
        private @Nullable Session session;
        private @Nullable Future<?> timer;
        private long beat;
        private boolean asking;
        private boolean held;
        private boolean ended;

        Kept(int index) {
            this.index = index;
        }

        void connect() {
            Map.Entry<Endpoint, InetSocketAddress> target = addresses.get(index % addresses.size());
            ProtocolAdapter adapter = adapters.computeIfAbsent(target.getKey(), script.adapters());
            after(timeoutNanos, () -> fail(FailureKind.CONNECT_TIMEOUT, "no connection in time"));
            new Connector(target.getValue(), adapter, bootstrap, this::source, true)
                    .open(
                            opened -> {
                                channel = opened;
                                session = adapter.attach(opened, this);
                                opened.pipeline().addLast(this);
                            },
                            this::fail);
        }

        private @Nullable InetSocketAddress source(InetAddress target) {
            return sources.isEmpty()
                    ? loopback.next(target)
                    : new InetSocketAddress(sources.get(index / addresses.size() % sources.size()), 0);
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            if (spec.greets()) {
                ask();
            } else {
                hold();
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
            return asking && tag == (beat & Session.TAG_MASK) ? beat : -1;
        }

        @Override
        public int request(long id) {
            return script.deck().request(index + id);
        }

        @Override
        public void succeeded(long id, long bytes) {
            beatsOk++;
            hold();
        }

        /** An error is an answer too, and shows that the connection is served. */
        @Override
        public void failed(long id, FailureKind kind, String message) {
            beatsFailed++;
            hold();
        }

        @Override
        public void sawStatus(int status) {}

        @Override
        public void closing() {
            fail(FailureKind.RESET, "the server closed the connection");
        }

        void end() {
            ended = true;
            asking = false;
            opening.remove(this);
            cancelTimer();
            if (channel != null) {
                var unused = channel.close();
            }
        }

        private void ask() {
            asking = true;
            after(
                    timeoutNanos,
                    () -> fail(FailureKind.TIMEOUT, "the connection was open, but its request got no reply in time"));
            requireNonNull(session).write(++beat);
            session.flush();
        }

        private void hold() {
            asking = false;
            cancelTimer();
            opening.remove(this);
            Duration heartbeat = spec.heartbeat();
            if (heartbeat != null) {
                // The first wait is of any length, so that connections that opened together do not beat together.
                after(
                        held
                                ? heartbeat.toNanos()
                                : 1 + ThreadLocalRandom.current().nextLong(heartbeat.toNanos()),
                        this::ask);
            }
            open += held ? 0 : 1;
            held = true;
        }

        private void fail(FailureKind kind, String message) {
            if (!ended) {
                open -= held ? 1 : 0;
                beatsFailed += asking ? 1 : 0;
                (held ? lost : neverOpened).merge(kind, 1L, Long::sum);
                examples.computeIfAbsent(kind, first -> script.scrubber().apply(message));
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
