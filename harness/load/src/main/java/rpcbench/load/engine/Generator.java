package rpcbench.load.engine;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.ResourceLeakDetector;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.SourceAddresses;
import rpcbench.core.Threads;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.SharedConnections;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RequestCounts;
import rpcbench.model.Tick;
import rpcbench.netty.NettyIo;

/** The built-in load generator, to be used for one run only. */
public final class Generator implements AutoCloseable {
    /** How far in the future a start time must be for a new generator to start on time. */
    public static final Duration NOTICE = Duration.ofMillis(50);

    private static final long TICK_NANOS = Duration.ofSeconds(1).toNanos();
    private static final Duration GRACE = Duration.ofSeconds(2);

    /** The length of a window that has no end. It is small enough not to overflow in nanoseconds. */
    private static final Duration UNLIMITED = Duration.ofDays(3650);

    /** Fetched before any connection opens: it loads a native library, which fails once no descriptor is left. */
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static {
        if (System.getProperty("io.netty.leakDetection.level") == null) {
            ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        }
    }

    private final LoadSpec spec;
    private final Settings settings;
    private final PreparedTarget target;
    private final ServerAddresses servers;
    private final RequestSequence requests;
    private final @Nullable AbortGuard guard;
    private final EventLoopGroup loops;

    /** How many callers an open loop may come to; 0 if it keeps those that it starts with. */
    private final int mostCallers;

    private final List<LoadWorker> workers = new ArrayList<>();
    private final Map<LoadWorker, EventLoop> loopOf = new LinkedHashMap<>();
    private final CompletableFuture<Void> stopRequested = new CompletableFuture<>();
    private final CompletableFuture<String> stoppedBecause = new CompletableFuture<>();
    private final Histogram recent = Latencies.newHistogram();

    private volatile @Nullable Long openSinceNanos;

    /** For the built-in echo. */
    public Generator(LoadSpec spec) {
        this(spec, PreparedTarget.echo(spec.targets(), spec.settings()));
    }

    /** Starts connecting, so that the first requests need not. */
    public Generator(LoadSpec spec, PreparedTarget target) {
        this.spec = spec;
        this.target = target;
        settings = target.withTimeout(spec.settings());
        servers = new ServerAddresses(target);
        requests = new RequestSequence(target.deck(), spec.numbers());
        guard = settings.get(Keys.ABORT_ON).map(AbortGuard::new).orElse(null);
        int threads = settings.get(Keys.DRIVER_THREADS);
        boolean keepAlive = settings.get(Keys.KEEP_ALIVE);
        long descriptors = !Concurrency.grows(settings)
                ? 0
                : target.shared() != null && keepAlive ? Long.MAX_VALUE : OpenFiles.left(settings);
        mostCallers = (int) Math.min(Concurrency.most(settings), descriptors);
        SourceAddresses sources = new SourceAddresses(
                spec.freshSource(),
                settings.viaConsumer() ? 0 : settings.get(Keys.SOURCE_PORTS).orElse(0));
        loops = NettyIo.loops("generator", threads);
        for (int thread = 0; thread < threads; thread++) {
            EventLoop loop = loops.next();
            Bootstrap bootstrap = NettyIo.client(loop, settings.driverTimeout().plusSeconds(1));
            Map<Endpoint, ProtocolAdapter> adapters = new HashMap<>();
            Function<Supplier<ServerAddresses.Server>, Connector> connectors = server -> new SocketConnector(
                    server,
                    endpoint -> adapters.computeIfAbsent(endpoint, target.adapters()),
                    bootstrap,
                    sources::next,
                    keepAlive);
            long quota = spec.requests() == null ? Long.MAX_VALUE : (spec.requests() + threads - 1L - thread) / threads;
            LoadWorker worker = new LoadWorker(
                    Clock.of(loop),
                    connections(thread, connectors),
                    settings,
                    ArrivalSchedule.of(spec, thread),
                    requests,
                    quota);
            var unused = worker.cannotGoOn().thenAccept(stoppedBecause::complete);
            workers.add(worker);
            loopOf.put(worker, loop);
        }
        if (keepAlive) {
            onEachLoop(worker -> worker.connections().forEach(ReconnectingConnection::connect));
        }
    }

    /** Call it before {@link #run}. */
    public void countInto(TimelineCounters timeline) {
        onEachLoop(worker -> worker.counters().keep(timeline));
    }

    /** Waits until no connection is still opening, for a second at most. */
    public void awaitConnections() {
        Threads.waitFor(() -> countConnections(ReconnectingConnection::isConnecting) == 0, Duration.ofSeconds(1));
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
        onEachLoop(worker -> worker.schedule(startNanos, windowStart, plannedEnd));
        CompletableFuture<Void> finished = CompletableFuture.allOf(
                workers.stream().map(LoadWorker::finished).toArray(CompletableFuture<?>[]::new));
        // An open loop may finish just before its window does; that window still has its full length.
        CompletableFuture<Object> over = spec.window() == null
                ? CompletableFuture.anyOf(stopRequested, stoppedBecause, finished)
                : CompletableFuture.anyOf(stopRequested, stoppedBecause);
        Threads.sleepUntil(windowStart);
        openSinceNanos = windowStart;
        long cpuStart = cpuNanos();
        long cpuFrom = System.nanoTime();
        for (long from = windowStart; from - end < 0; from += TICK_NANOS) {
            long until = Math.min(from + TICK_NANOS - end, 0) + end;
            if (awaitUntil(over, until) || mustAbort()) {
                long now = finished.isDone() && spec.window() == null ? lastEnd() : System.nanoTime();
                end = now - end < 0 ? now : end;
                endEarly(windowStart, end);
                onTick.accept(tick(end - windowStart, end - from));
                break;
            } else if (servers.refresh() || target.shared() != null) {
                onEachLoop(LoadWorker::followServers);
            }
            onTick.accept(tick(until - windowStart, until - from));
        }
        openSinceNanos = null;
        long cpuSpan = System.nanoTime() - cpuFrom;
        Double cpuCores = cpuSpan < TICK_NANOS / 20 ? null : (double) (cpuNanos() - cpuStart) / cpuSpan;
        CompletableFuture.anyOf(finished, stopRequested).join();
        long windowEnd = end;
        onEachLoop(worker -> worker.endEarly(
                windowStart,
                windowEnd,
                Duration.ofNanos(System.nanoTime() - windowEnd).plus(GRACE)));
        finished.join();
        // A window that is shorter than the time-out shows a server that hangs only now.
        mustAbort();
        boolean wholeWindow = spec.window() != null && end == plannedEnd && !stoppedBecause.isDone();
        return result(
                (end - windowStart) / 1e9,
                cpuCores,
                true,
                wholeWindow && !spec.settings().isOpenLoop());
    }

    /** The result so far, or null when the window is not open. Any thread may ask, until the generator is closed. */
    public @Nullable LoadResult soFar() {
        Long since = openSinceNanos;
        return since == null ? null : result((System.nanoTime() - since) / 1e9, null, false, false);
    }

    /** Whether the load ended because the generator had too little memory. */
    public boolean ranOutOfMemory() {
        return LoadWorker.OUT_OF_MEMORY.equals(stoppedBecause.getNow(null));
    }

    /** Ends the window now, and gives the requests in flight a short while. Any thread may call it. */
    public void stop() {
        stopRequested.complete(null);
    }

    /** The same, with a reason for the result to give. */
    public void stop(String reason) {
        stoppedBecause.complete(reason);
        stop();
    }

    @Override
    public void close() {
        onEachLoop(worker -> worker.connections().forEach(ReconnectingConnection::disconnect));
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    List<LoadWorker> workers() {
        return workers;
    }

    /** The callers are dealt out to the threads in turn. */
    private Function<LoadWorker, WorkerConnections> connections(
            int thread, Function<Supplier<ServerAddresses.Server>, Connector> connectors) {
        int threads = settings.get(Keys.DRIVER_THREADS);
        int pipeline = settings.get(Keys.PIPELINE);
        boolean grows = Concurrency.grows(settings);
        int concurrency = Math.max(Concurrency.atStart(settings), grows ? servers.size() : 1);
        int own = (concurrency + threads - 1 - thread) / threads;
        int most = Math.max(own, (mostCallers + threads - 1 - thread) / threads);
        SharedConnections shared = target.shared();
        if (shared == null) {
            IntFunction<Connector> connector = caller ->
                    connectors.apply(() -> servers.at(spec.share() * concurrency + thread + caller * threads));
            return worker -> new DedicatedConnections(
                            worker, IntStream.range(0, own).mapToObj(connector).toList(), pipeline)
                    .withSpare(IntStream.range(own, most).mapToObj(connector).iterator());
        }
        boolean keepAlive = settings.get(Keys.KEEP_ALIVE);
        int clients = keepAlive ? (shared.count() + threads - 1 - thread) / threads : own;
        // A further caller on a shared connection costs nothing, so those that fit are there from the start.
        int callers = grows && keepAlive
                ? Math.min(most * pipeline, Math.max(1, clients) * BalancedConnections.MAX_CALLS_A_CONNECTION)
                : own * pipeline;
        return worker -> new BalancedConnections(
                        worker,
                        servers,
                        shared.routes(),
                        server -> connectors.apply(() -> server),
                        requests.methodCount(),
                        callers,
                        clients)
                .withSpare(most * pipeline - callers);
    }

    /** Has the abort rule look at the last seconds, and returns whether the load must stop. */
    private boolean mustAbort() {
        if (guard != null && !stoppedBecause.isDone()) {
            guard.check(this::onEachLoop).ifPresent(stoppedBecause::complete);
        }
        return stoppedBecause.isDone();
    }

    /** When the generator stops by itself, it sends nothing more, and the calls in flight get their whole time-out. */
    private void endEarly(long windowStart, long end) {
        if (stoppedBecause.isDone()) {
            onEachLoop(LoadWorker::halt);
        }
        Duration grace =
                stopRequested.isDone() ? GRACE : settings.driverTimeout().plus(GRACE);
        onEachLoop(worker -> worker.endEarly(windowStart, end, grace));
    }

    private Tick tick(long elapsedNanos, long lengthNanos) {
        Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
        recent.reset();
        onEachLoop(worker -> worker.counters().drainRecent(recent, errors));
        return new Tick(
                elapsedNanos / 1e9,
                lengthNanos / 1e9,
                countConnections(ReconnectingConnection::isConnected),
                recent.getTotalCount(),
                errors,
                recent.getValueAtPercentile(50) / 1e6,
                recent.getValueAtPercentile(99) / 1e6,
                recent.getMaxValue() / 1e6);
    }

    LoadResult result(double seconds, @Nullable Double cpuCores, boolean over, boolean correctEdges) {
        LoadCounters total =
                new LoadCounters(spec.settings(), target.deck().names().size());
        Map<String, RequestCounts> addresses = new TreeMap<>();
        onEachLoop(worker -> {
            total.add(worker.counters());
            worker.connections().forEach(each -> each.addCountsTo(addresses));
        });
        return total.result(
                target,
                seconds,
                new LoadCounters.RunFacts(
                        workers.stream().mapToLong(LoadWorker::lateNanos).max().orElseThrow(),
                        cpuCores,
                        addresses,
                        over && total.gotNoValidReply() && !stoppedBecause.isDone()
                                ? target.diagnosis().apply(total.failureKinds()).orElse(null)
                                : null,
                        requests.position(),
                        stoppedBecause.getNow(null),
                        correctEdges ? total.edgeCorrection(seconds) : null));
    }

    private long lastEnd() {
        return workers.stream()
                .mapToLong(worker -> worker.finished().join())
                .max()
                .orElseThrow();
    }

    private int countConnections(Predicate<ReconnectingConnection> which) {
        AtomicLong count = new AtomicLong();
        onEachLoop(worker ->
                count.addAndGet(worker.connections().stream().filter(which).count()));
        return count.intValue();
    }

    long cpuNanos() {
        AtomicLong nanos = new AtomicLong();
        onEachLoop(worker -> nanos.addAndGet(THREADS.getCurrentThreadCpuTime()));
        return nanos.get();
    }

    /** Runs the action on each event loop, one after another, so the action needs no lock. */
    private void onEachLoop(Consumer<LoadWorker> action) {
        loopOf.forEach(
                (worker, loop) -> loop.submit(() -> action.accept(worker)).syncUninterruptibly());
    }

    private static boolean awaitUntil(CompletableFuture<?> event, long deadlineNanos) {
        return event.thenApply(ignored -> true)
                .completeOnTimeout(false, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)
                .join();
    }
}
