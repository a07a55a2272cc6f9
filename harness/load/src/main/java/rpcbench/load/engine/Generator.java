package rpcbench.load.engine;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.ResourceLeakDetector;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RequestCounts;
import rpcbench.model.Tick;
import rpcbench.wire.Endpoint;
import rpcbench.wire.FailureKind;
import rpcbench.wire.SourceAddresses;
import rpcbench.wire.Threads;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;
import rpcbench.wire.transport.NettyIo;

/** The built-in load generator, good for one run. */
public final class Generator implements AutoCloseable {
    /** How far ahead a start must lie for a cold generator to make it. */
    public static final Duration NOTICE = Duration.ofMillis(50);

    private static final long TICK_NANOS = Duration.ofSeconds(1).toNanos();
    private static final Duration GRACE = Duration.ofSeconds(2);

    /** Stands for no end, and is still far from overflow. */
    private static final Duration UNLIMITED = Duration.ofDays(3650);

    static {
        if (System.getProperty("io.netty.leakDetection.level") == null) {
            ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        }
    }

    private final LoadSpec spec;
    private final PreparedTarget script;
    private final EventLoopGroup loops;
    private final List<LoadWorker> shards = new ArrayList<>();
    private final CompletableFuture<Void> stopRequested = new CompletableFuture<>();
    private final Histogram recent = Latencies.newHistogram();

    private volatile @Nullable Long openSinceNanos;

    /** For the built-in echo. */
    public Generator(LoadSpec spec) {
        this(spec, PreparedTarget.echo(spec.targets(), spec.settings()));
    }

    /** Starts connecting, so that the first requests need not. */
    public Generator(LoadSpec spec, PreparedTarget script) {
        this.spec = spec;
        this.script = script;
        Settings settings = spec.settings();
        List<Map.Entry<Endpoint, InetSocketAddress>> addresses = script.addresses();
        int threads = settings.get(Keys.DRIVER_THREADS);
        int connections = settings.get(Keys.CONCURRENCY);
        boolean keepAlive = settings.get(Keys.KEEP_ALIVE);
        SourceAddresses sources = new SourceAddresses(
                spec.freshSource(),
                settings.viaConsumer() ? 0 : settings.get(Keys.SOURCE_PORTS).orElse(0));
        loops = NettyIo.loops("generator", threads);
        for (int thread = 0; thread < threads; thread++) {
            EventLoop loop = loops.next();
            Bootstrap bootstrap = NettyIo.client(loop, settings.driverTimeout().plusSeconds(1));
            Map<Endpoint, ProtocolAdapter> adapters = new HashMap<>();
            List<Connector> routes = new ArrayList<>();
            for (int index = thread; index < connections; index += threads) {
                var target = addresses.get((spec.share() * connections + index) % addresses.size());
                ProtocolAdapter adapter = adapters.computeIfAbsent(target.getKey(), script.adapters());
                routes.add(new Connector(target.getValue(), adapter, bootstrap, sources::next, keepAlive));
            }
            long quota = spec.requests() == null ? Long.MAX_VALUE : (spec.requests() + threads - 1L - thread) / threads;
            shards.add(new LoadWorker(
                    loop,
                    routes,
                    settings,
                    schedule(thread, threads),
                    new RequestSequence(
                            script.deck(), spec.share() * threads + thread, threads * settings.get(Keys.CONSUMERS)),
                    quota));
        }
        if (keepAlive) {
            onEachLoop(shard -> shard.lines().forEach(ReconnectingConnection::connect));
        }
    }

    /** Waits until no connection is still opening, for a second at most. */
    public void awaitConnections() {
        Threads.waitFor(() -> lines(ReconnectingConnection::isConnecting) == 0, Duration.ofSeconds(1));
    }

    /**
     * Starts at {@code startNanos} and blocks until every request has ended.
     *
     * @param onTick told of each second of the window; the result holds none, so that memory does not grow
     */
    public LoadResult run(long startNanos, Consumer<Tick> onTick) {
        long windowStart = startNanos + spec.leadIn().toNanos();
        long end = windowStart
                + Objects.requireNonNullElse(spec.window(), UNLIMITED).toNanos();
        long plannedEnd = end;
        onEachLoop(shard -> shard.schedule(startNanos, windowStart, plannedEnd));
        CompletableFuture<Void> finished = CompletableFuture.allOf(
                shards.stream().map(LoadWorker::finished).toArray(CompletableFuture<?>[]::new));
        CompletableFuture<Object> over = CompletableFuture.anyOf(finished, stopRequested);
        Threads.sleepUntil(windowStart);
        openSinceNanos = windowStart;
        long cpuStart = cpuNanos();
        long cpuFrom = System.nanoTime();
        for (long from = windowStart; from - end < 0; from += TICK_NANOS) {
            long until = Math.min(from + TICK_NANOS - end, 0) + end;
            // An open loop may finish just before its window does; that window still has its full length.
            if (awaitUntil(spec.window() == null ? over : stopRequested, until)) {
                until = finished.isDone() && spec.window() == null ? lastEnd() : System.nanoTime();
                long cut = until;
                onEachLoop(shard -> shard.cut(windowStart, cut, GRACE));
                end = cut;
            }
            onTick.accept(tick(until - windowStart, until - from));
        }
        openSinceNanos = null;
        long cpuSpan = System.nanoTime() - cpuFrom;
        Double cpuCores = cpuSpan < TICK_NANOS / 20 ? null : (double) (cpuNanos() - cpuStart) / cpuSpan;
        CompletableFuture.anyOf(finished, stopRequested).join();
        long windowEnd = end;
        onEachLoop(shard -> shard.cut(
                windowStart,
                windowEnd,
                Duration.ofNanos(System.nanoTime() - windowEnd).plus(GRACE)));
        finished.join();
        return result((end - windowStart) / 1e9, cpuCores, true);
    }

    /** What the window has come to, while it is open. Any thread may ask, until the generator is closed. */
    public @Nullable LoadResult soFar() {
        Long since = openSinceNanos;
        return since == null ? null : result((System.nanoTime() - since) / 1e9, null, false);
    }

    /** Ends the window now, and gives the requests in flight a short while. Any thread may call it. */
    public void stop() {
        stopRequested.complete(null);
    }

    @Override
    public void close() {
        onEachLoop(shard -> shard.lines().forEach(ReconnectingConnection::disconnect));
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private @Nullable ArrivalSchedule schedule(int thread, int threads) {
        Settings settings = spec.settings();
        int lane = spec.share() * threads + thread;
        SplittableRandom random = settings.get(Keys.ARRIVAL) == Choices.Arrival.POISSON
                ? new SplittableRandom(spec.seed() * 65_537 + lane)
                : null;
        return settings.get(Keys.RATE)
                .map(rate -> new ArrivalSchedule(rate, lane, threads * settings.get(Keys.CONSUMERS), random))
                .orElse(null);
    }

    private Tick tick(long elapsedNanos, long lengthNanos) {
        Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
        recent.reset();
        onEachLoop(shard -> shard.tally().drainRecent(recent, errors));
        return new Tick(
                elapsedNanos / 1e9,
                lengthNanos / 1e9,
                lines(ReconnectingConnection::isConnected),
                recent.getTotalCount(),
                errors,
                recent.getValueAtPercentile(50) / 1e6,
                recent.getValueAtPercentile(99) / 1e6,
                recent.getMaxValue() / 1e6);
    }

    private LoadResult result(double seconds, @Nullable Double cpuCores, boolean over) {
        LoadCounters total =
                new LoadCounters(spec.settings(), script.deck().names().size());
        Map<String, RequestCounts> addresses = new TreeMap<>();
        onEachLoop(shard -> {
            total.add(shard.tally());
            shard.lines().forEach(line -> addresses.merge(line.address(), line.requests(), RequestCounts::plus));
        });
        return total.result(
                script,
                seconds,
                shards.stream().mapToLong(LoadWorker::lateNanos).max().orElseThrow(),
                cpuCores,
                addresses,
                over && total.metSilence() ? script.diagnosis().get().orElse(null) : null);
    }

    private long lastEnd() {
        return shards.stream().mapToLong(shard -> shard.finished().join()).max().orElseThrow();
    }

    private int lines(Predicate<ReconnectingConnection> which) {
        AtomicLong count = new AtomicLong();
        onEachLoop(shard -> count.addAndGet(shard.lines().stream().filter(which).count()));
        return count.intValue();
    }

    private long cpuNanos() {
        AtomicLong nanos = new AtomicLong();
        onEachLoop(shard -> nanos.addAndGet(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime()));
        return nanos.get();
    }

    /** One loop after another, so the action needs no lock. */
    private void onEachLoop(Consumer<LoadWorker> action) {
        shards.forEach(shard -> shard.loop().submit(() -> action.accept(shard)).syncUninterruptibly());
    }

    private static boolean awaitUntil(CompletableFuture<?> event, long deadlineNanos) {
        return event.thenApply(ignored -> true)
                .completeOnTimeout(false, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)
                .join();
    }
}
