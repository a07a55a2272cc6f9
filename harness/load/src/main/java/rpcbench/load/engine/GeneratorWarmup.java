package rpcbench.load.engine;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.SharedConnections;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;

/**
 * Runs the generator against a {@link StandInServer}, so that the time a new JVM takes to load its code is not counted as
 * the latency of a target's first requests. The target receives nothing.
 */
public final class GeneratorWarmup {
    private static final int ENGINE_REQUESTS = 500;
    private static final int PROTOCOL_REQUESTS = 100;

    /** Ends a pass whose requests the stand-in cannot answer, or that are large. */
    private static final Duration LIMIT = Duration.ofMillis(300);

    private GeneratorWarmup() {}

    /** Returns the result of the pass that used the target's own protocol. */
    public static LoadResult run(PreparedTarget target, Settings settings) {
        Settings small = settings.only(
                        key -> !Set.of(Keys.ABORT_ON, Keys.RETRIES, Keys.CONSUMERS, Keys.SOURCE_PORTS, Keys.PIPELINE)
                                .contains(key))
                .withRate(Optional.of(20_000.0).filter(rate -> settings.isOpenLoop()))
                .with(Keys.CONCURRENCY, 2)
                .with(Keys.DRIVER_THREADS, 1)
                .with(Keys.DRIVER_TIMEOUT, Optional.of(LIMIT));
        try (StandInServer server = new StandInServer()) {
            List<Endpoint> standIn = List.of(new Endpoint(Endpoint.Scheme.HTTP, Endpoint.LOOPBACK, server.port()));
            Endpoint real = target.endpoints().get(0);
            // Plain HTTP comes first, since the stand-in cannot give a good reply in every protocol.
            drive(small, PreparedTarget.echo(standIn, small), ENGINE_REQUESTS);
            return drive(
                    small,
                    new PreparedTarget(
                            standIn,
                            endpoint -> target.adapters().apply(real),
                            target.deck(),
                            target.scrubber(),
                            failures -> Optional.empty(),
                            null,
                            target.shared() == null
                                    ? null
                                    : new SharedConnections(1, (endpoint, method) -> SharedConnections.Route.EQUAL)),
                    PROTOCOL_REQUESTS);
        }
    }

    private static LoadResult drive(Settings settings, PreparedTarget target, int requests) {
        LoadSpec spec = new LoadSpec(settings, List.of(), Duration.ZERO, null, requests, 0, 0, false);
        try (Generator generator = new Generator(spec, target)) {
            generator.awaitConnections();
            var unused = CompletableFuture.runAsync(
                    generator::stop,
                    CompletableFuture.delayedExecutor(LIMIT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run));
            return generator.run(System.nanoTime(), tick -> {});
        }
    }
}
