package rpcbench.provider;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.thrift.transport.TTransportException;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.process.control.JvmSampler;
import rpcbench.process.control.PeerException;
import rpcbench.process.control.Preparation;
import rpcbench.process.control.Sample;
import rpcbench.process.control.ServiceControl;
import rpcbench.process.control.ServiceFacts;

/** A running server, with the counters that its agent and its metrics read. */
public final class Provider implements ServiceControl, AutoCloseable {
    private static final Duration PORT_WAIT = Duration.ofSeconds(10);

    private final Settings settings;
    private final Handler handler;
    private final InetAddress host;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final WorkerPool workers;
    private final ServerModel.Running server;
    private final JvmSampler sampler = new JvmSampler(Provider::isSelector);

    /**
     * Returns once the port accepts connections.
     *
     * @param onStop told why, if the server ever stops serving
     */
    public Provider(Settings settings, InetSocketAddress address, Consumer<String> onStop) {
        this(settings, echo(settings, 0), address, onStop);
    }

    /** The same, for any handler. */
    Provider(Settings settings, Handler handler, InetSocketAddress address, Consumer<String> onStop) {
        if (Runtime.version().feature() < settings.minimumJava()) {
            throw new BadInputException(
                    "a server on virtual threads needs Java %d or later, and this is Java %d; set JAVA_HOME to a newer JDK"
                            .formatted(settings.minimumJava(), Runtime.version().feature()));
        }
        this.settings = settings;
        this.handler = handler;
        host = address.getAddress();

        try {
            server = ServerModel.of(settings.get(Keys.SERVER))
                    .start(new ServerModel.Setup(settings, address, handler, onStop));
        } catch (IOException | TTransportException e) {
            throw new PeerException("cannot listen on " + address + ": " + FailureKind.describe(e));
        }
        workers = server.workers();
        checkLibraryDefaults();
    }

    static Handler echo(Settings settings, double drawNanos) {
        return new EchoHandler(
                settings.get(Keys.WORKLOAD), settings.get(Keys.LEAK).orElse(0), drawNanos);
    }

    public int port() {
        return server.port();
    }

    @Override
    public ServiceFacts describe() {
        Map<String, String> inForce = new TreeMap<>(server.inForce());
        if (settings.hasWorkers()) {
            inForce.putAll(workers.inForce());
        }
        if (settings.hasVirtualThreads()) {
            inForce.put(Keys.THREADS.name(), "virtual");
        }
        inForce.put("java", Runtime.version().toString());
        inForce.put(Keys.BACKLOG.name(), String.valueOf(backlog()));
        return new ServiceFacts(port(), ManagementFactory.getRuntimeMXBean().getInputArguments(), inForce);
    }

    @Override
    public Sample sample() {
        return sampler.sample(() -> new Sample.Calls(
                handler.meter().calls(),
                handler.meter().nanos(),
                0,
                0,
                workers.busy().getAsInt(),
                workers.queued().getAsInt(),
                rejected(),
                Map.of(),
                Map.of(),
                handler.meter().cpu(),
                null));
    }

    @Override
    public void prepare(Preparation preparation) {
        if (preparation.settings().has(Keys.WORKLOAD)) {
            handler.setWorkload(preparation.settings().get(Keys.WORKLOAD));
        }
        handler.setSleeping(preparation.sleeps());
    }

    /** Requests can still wait in socket buffers, which no counter shows, so the count must also have stopped moving. */
    @Override
    public Sample settle(Duration limit) {
        handler.setSleeping(false);
        Duration quiet = Duration.ofMillis(10).plus(settings.hasWorkers() ? Duration.ZERO : handler.longestSleep());
        Threads.waitFor(
                () -> {
                    long calls = handler.meter().calls();
                    Threads.sleep(quiet);
                    return calls == handler.meter().calls()
                            && workers.busy().getAsInt() == 0
                            && workers.queued().getAsInt() == 0;
                },
                limit);
        return sample();
    }

    /** Returns once the port is free: libthrift and Dubbo close it on a thread of their own, after they have "stopped". */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            server.stop().run();
            workers.stop().run();
            Threads.waitFor(() -> Ports.isFree(new InetSocketAddress(host, port())), PORT_WAIT);
        }
    }

    void publishTo(MeterRegistry registry) {
        FunctionTimer.builder(
                        "rpcbench.provider.calls",
                        handler.meter(),
                        WorkMeter::calls,
                        WorkMeter::nanos,
                        TimeUnit.NANOSECONDS)
                .description("Calls that the handler has finished")
                .register(registry);
        Gauge.builder(
                        "rpcbench.provider.workers.busy",
                        workers,
                        pool -> pool.busy().getAsInt())
                .register(registry);
        Gauge.builder("rpcbench.provider.queued", workers, pool -> pool.queued().getAsInt())
                .register(registry);
        FunctionCounter.builder("rpcbench.provider.rejected", this, Provider::rejected)
                .register(registry);
    }

    /** A report names the values that the plan expected, so a library that has others must not be measured. */
    private void checkLibraryDefaults() {
        Map<String, String> inForce = describe().inForce();
        for (Key<?> key : List.of(Keys.WORKERS, Keys.QUEUE, Keys.SELECTORS)) {
            String actual = inForce.get(key.name());
            if (actual != null
                    && settings.isLeftToLibrary(key)
                    && settings.resolved().has(key)
                    && !actual.equals(settings.text(key))) {
                close();
                throw new PeerException("the library's default for %s is %s, not %s as expected; set %1$s in the plan"
                        .formatted(key.name(), actual, settings.text(key)));
            }
        }
    }

    private long rejected() {
        return workers.rejected().getAsLong();
    }

    /** The kernel silently lowers a backlog to its own limit. */
    private int backlog() {
        int limit = NetUtil.SOMAXCONN;
        return settings.get(Keys.SERVER).isThrift() ? Math.min(settings.get(Keys.BACKLOG), limit) : limit;
    }

    /** libthrift leaves its selector threads unnamed, but gives them classes of their own. */
    private static boolean isSelector(Thread thread) {
        return thread.getClass().getName().startsWith("org.apache.thrift.") || thread instanceof FastThreadLocalThread;
    }
}
