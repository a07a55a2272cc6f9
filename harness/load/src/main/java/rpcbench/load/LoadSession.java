package rpcbench.load;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.engine.Generator;
import rpcbench.load.engine.GeneratorWarmup;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.Tick;

/** One load from this process: warms the generator, then the target if asked, and measures. It prints nothing. */
public final class LoadSession {
    /** For the jars and libraries that are opened later, and for the files that are written. */
    private static final int SPARE_FILES = 32;

    private static final int FILES_PER_THREAD = 3;
    private static final String INTERRUPTED = "it was interrupted";

    private final LoadSpec spec;
    private final PreparedTarget target;
    private final CompletableFuture<String> interruption = new CompletableFuture<>();
    private @Nullable Generator measuring;
    private @Nullable LoadResult latest;

    /** Told of the load's progress, on the thread that runs it. */
    public interface Listener {
        /** The target's warm-up has ended. */
        default void warmedUp(LoadResult warmup) {}

        /** The measured load is about to begin. */
        default void starting() {}

        /** The measured load's connections are open, and nothing has been sent on them. */
        default void connected() {}

        /** The measured load begins at this time of {@link System#nanoTime}, which is near. */
        default void windowOpensAt(long nanos) {}

        default void tick(Tick second) {}
    }

    /** Refuses a load that needs more file descriptors than this process may open. */
    public LoadSession(LoadSpec spec, PreparedTarget target) {
        this.spec = spec;
        this.target = target;
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
            checkOpenFiles(spec.settings(), system.getOpenFileDescriptorCount(), system.getMaxFileDescriptorCount());
        }
    }

    /**
     * Blocks until the last reply is in. If the generator stops the warm-up, as for {@code abort-on}, nothing more is sent
     * and the result is the warm-up's.
     *
     * @param warmup how long to send the same load first; zero for none
     */
    public LoadResult run(Duration warmup, Listener listener) {
        if (spec.requests() == null || spec.requests() > 1) {
            GeneratorWarmup.run(target, spec.settings());
        }
        long firstNumber = 0;
        if (!warmup.isZero()) {
            LoadSpec warming = new LoadSpec(
                    spec.settings().withoutStages(),
                    spec.targets(),
                    Duration.ZERO,
                    warmup,
                    null,
                    0,
                    spec.seed(),
                    false);
            LoadResult warmed;
            try (Generator generator = new Generator(warming, target)) {
                warmed = drive(generator, new Listener() {});
            }
            listener.warmedUp(warmed);
            if (warmed.stoppedBecause().isPresent()) {
                return warmed;
            }
            firstNumber = warmed.nextRequestNumber();
        }
        listener.starting();
        try (Generator generator = new Generator(spec.startingAt(firstNumber), target)) {
            LoadResult result = null;
            try {
                publish(generator, null);
                result = drive(generator, listener);
                return result;
            } finally {
                publish(null, result);
            }
        }
    }

    /** Ends the load, and gives the requests in flight a short while. Any thread may call it, and it does not block. */
    public void interrupt() {
        interruption.complete(INTERRUPTED);
    }

    /** Whether {@link #interrupt} is what ended this result's load. */
    public static boolean wasInterrupted(LoadResult result) {
        return result.stoppedBecause().equals(Optional.of(INTERRUPTED));
    }

    /** The measured load up to now; empty before it begins. Any thread may ask. */
    public synchronized Optional<LoadResult> soFar() {
        LoadResult now = measuring == null ? null : measuring.soFar();
        latest = now == null ? latest : now;
        return Optional.ofNullable(latest);
    }

    static void checkOpenFiles(Settings settings, long open, long limit) {
        int connections = settings.get(Keys.CONCURRENCY);
        long own = open + SPARE_FILES + (long) FILES_PER_THREAD * settings.get(Keys.DRIVER_THREADS);
        if (limit > 0 && own + connections > limit) {
            throw new BadInputException(
                    "%s connections need about %s open files, and the limit is %s; raise it with ulimit -n %d, or use at most %s connections"
                            .formatted(
                                    Units.count(connections),
                                    Units.count(own + connections),
                                    Units.count(limit),
                                    own + connections + SPARE_FILES,
                                    Units.count(Math.max(0, limit - own))));
        }
    }

    private synchronized void publish(@Nullable Generator generator, @Nullable LoadResult result) {
        measuring = generator;
        latest = result;
    }

    private LoadResult drive(Generator generator, Listener listener) {
        generator.awaitConnections();
        var unused = interruption.thenAccept(generator::stop);
        listener.connected();
        long start = System.nanoTime() + Generator.NOTICE.toNanos();
        listener.windowOpensAt(start);
        return generator.run(start, listener::tick);
    }
}
