package rpcbench.agent;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.Driver;
import rpcbench.load.engine.GeneratorWarmup;
import rpcbench.load.engine.IdleConnectionHolder;
import rpcbench.load.engine.OpenFiles;
import rpcbench.load.engine.TurnGenerator;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.service.TargetPreparer;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;
import rpcbench.model.HoldSpec;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.LoadSpec;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.process.control.PeerException;

/** The load that this host makes: its drivers and its idle connections, each by its share. */
final class LoadDrivers {
    private static final int MAX_PREPARED_TARGETS = 64;

    private final Path folder;
    private final ServiceProcesses services;
    private final @Nullable TargetFiles harnessFiles;
    private final Map<Integer, Driver> armed = new ConcurrentHashMap<>();
    private final Map<Integer, TurnGenerator> armedForTurns = new ConcurrentHashMap<>();
    private final Map<Integer, IdleConnectionHolder> holders = new ConcurrentHashMap<>();
    private final Map<List<Object>, PreparedTarget> prepared = new HashMap<>();
    private volatile Map<String, Target> targets = Map.of();
    private volatile TargetFiles sources = TargetFiles.of(Map.of());
    private volatile TargetPreparer preparer;
    private @Nullable ReplySampler sampler;

    /** @param harnessFiles given only inside the harness's own process, where it makes one load, and is sent no files */
    LoadDrivers(Path folder, ServiceProcesses services, @Nullable TargetFiles harnessFiles) {
        this.harnessFiles = harnessFiles;
        this.folder = folder;
        preparer = new TargetPreparer(sources, folder, null);
        this.services = services;
    }

    void stage(Map<String, Target> named, Map<String, byte[]> files) {
        named.values().forEach(Credentials::learn);
        targets = named;
        sources = harnessFiles == null ? TargetFiles.of(files) : harnessFiles;
        preparer = new TargetPreparer(sources, folder, null);
    }

    Target target(String name) {
        return requireNonNull(targets.get(name));
    }

    /** The flags that make a provider host this handler. */
    List<String> hosting(String handler) {
        Target target = target(handler);
        return List.of(
                "--jar=" + sources.onThisHost(target.get(TargetKey.JAR), folder),
                "--service=" + target.get(TargetKey.SERVICE),
                "--handler=" + target.get(TargetKey.CLASS));
    }

    int warm(LoadSpec spec) {
        PreparedTarget target = prepare(spec.settings(), spec.targets());
        OpenFiles.check(spec.settings());
        GeneratorWarmup.run(target, spec.settings());
        return target.shared() == null ? target.addresses().size() : 1;
    }

    Duration weightWarmup(LoadSpec spec) {
        return preparer.weightWarmup(
                services.asCalled(target(spec.settings().ownService().orElseThrow()), spec.targets()), spec.settings());
    }

    Agent.Answers answers(LoadSpec spec) {
        List<String> replies = new CopyOnWriteArrayList<>();
        Target target = services.asCalled(target(spec.settings().ownService().orElseThrow()), spec.targets());
        PreparedTarget showing =
                new TargetPreparer(sources, folder, replies::add).prepare(target, spec.settings(), spec.targets());
        try (Driver driver = Driver.of(withSource(spec), showing)) {
            return new Agent.Answers(driver.drive(System.nanoTime()).result(), List.copyOf(replies));
        }
    }

    /** A lone load follows no other whose closed connections could be in its way, so it keeps the usual source address. */
    private LoadSpec withSource(LoadSpec spec) {
        return harnessFiles == null ? spec : spec.fromUsualSource();
    }

    void arm(LoadSpec spec) {
        Driver driver = spec.settings().ownService().isPresent()
                ? Driver.of(withSource(spec), prepare(spec.settings(), spec.targets()))
                : Driver.of(spec, folder.resolve("driver-" + spec.share()));
        Optional.ofNullable(armed.put(spec.slot(), driver)).ifPresent(Driver::close);
    }

    /** An agent that has run out of memory fails the trial, so that the other cells go on. A lone load keeps its figures. */
    Driver.Output drive(int share, long startNanos) {
        try (Driver driver = requireNonNull(armed.get(share))) {
            Driver.Output output = driver.drive(startNanos);
            if (driver.ranOutOfMemory() && harnessFiles == null) {
                throw new PeerException(output.result().stoppedBecause().orElseThrow());
            }
            return output;
        }
    }

    /** The sampler logs in by itself, which may end an earlier session. So the load that follows logs in again. */
    synchronized List<Agent.SampledReply> sampleReplies(LoadSpec spec) {
        prepared.clear();
        preparer = new TargetPreparer(sources, folder, null);
        ReplySampler own = sampler == null ? new ReplySampler(sources, folder) : sampler;
        sampler = own;
        return own.sample(services.asCalled(target(spec.settings().ownService().orElseThrow()), spec.targets()), spec);
    }

    void armTurns(TurnSpec spec) {
        Optional.ofNullable(armedForTurns.remove(spec.share())).ifPresent(TurnGenerator::close);
        armedForTurns.put(spec.share(), new TurnGenerator(spec, load -> prepare(load.settings(), load.targets())));
    }

    TurnResults driveTurns(int share, long startNanos) {
        try (TurnGenerator generator = requireNonNull(armedForTurns.get(share))) {
            return generator.run(startNanos);
        } finally {
            armedForTurns.remove(share);
        }
    }

    void stop(int share) {
        driver(share).ifPresent(Driver::stop);
        Optional.ofNullable(armedForTurns.get(share)).ifPresent(TurnGenerator::stop);
    }

    Optional<Driver> driver(int share) {
        return Optional.ofNullable(armed.get(share));
    }

    void hold(HoldSpec spec) {
        release(spec.share());
        PreparedTarget target = spec.settings()
                .ownService()
                .filter(name -> !spec.greets())
                .map(name -> preparer.prepareSilent(
                        services.asCalled(target(name), spec.targets()), spec.settings(), spec.targets()))
                .orElseGet(() -> prepare(spec.settings(), spec.targets()));
        holders.put(spec.share(), new IdleConnectionHolder(spec, target));
    }

    IdleConnectionCounts held(int share) {
        return requireNonNull(holders.get(share)).state();
    }

    void release(int share) {
        Optional.ofNullable(holders.remove(share)).ifPresent(IdleConnectionHolder::close);
    }

    /** Kept between trials, so that a registry or a server's reflection is asked once. */
    private synchronized PreparedTarget prepare(Settings settings, List<Endpoint> providers) {
        if (prepared.size() > MAX_PREPARED_TARGETS) {
            prepared.clear();
        }
        return settings.ownService()
                .map(name -> prepared.computeIfAbsent(
                        List.of(
                                settings.only(
                                        key -> !Set.of(Keys.RATE, Keys.STAGES, Keys.CONCURRENCY, Keys.DRIVER_THREADS)
                                                .contains(key)),
                                providers),
                        unseen -> preparer.prepare(services.asCalled(target(name), providers), settings, providers)))
                .orElseGet(() -> PreparedTarget.echo(providers, settings));
    }
}
