package rpcbench.agent;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.relay.DelayedRoutes;
import rpcbench.agent.watch.ChainWatcher;
import rpcbench.agent.watch.PortServers;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.model.DependencyTraffic;
import rpcbench.model.HostFacts;
import rpcbench.model.RestartTimes;
import rpcbench.model.TrialRecord;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.watch.JvmSettings;
import rpcbench.model.watch.SampledStack;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.control.Census;
import rpcbench.process.control.Preparation;
import rpcbench.process.control.Sample;
import rpcbench.process.control.ServiceControl;
import rpcbench.process.control.ServiceFacts;

/** The agent of the host that this process runs on. */
public final class HostAgent extends LoadAgent {
    private final Path folder;
    private final Path logs;
    private final HostProbe probe = new HostProbe();
    private final Map<String, ChildProcess> children = new ConcurrentHashMap<>();
    private final Map<String, ChainWatcher> services = new ConcurrentHashMap<>();
    private final ServiceProcesses startedServices;
    private final LoadDrivers loads;
    private final DelayedRoutes routes = new DelayedRoutes();
    private final ChangedLogs changedLogs = new ChangedLogs();
    private volatile long heardNanos = System.nanoTime();
    private volatile @Nullable WindowSampler watch;

    /** @param folder its own, and removed when it closes */
    HostAgent(Path folder) throws IOException {
        this(folder, null);
        Files.createDirectory(logs);
    }

    private HostAgent(Path folder, @Nullable TargetFiles harnessFiles) {
        this.folder = folder;
        logs = folder.resolve("logs");
        startedServices = new ServiceProcesses(logs);
        loads = new LoadDrivers(folder, startedServices, harnessFiles);
    }

    /** One that the harness calls directly. It reads the harness's own files, starts no process, and has no folder. */
    public static HostAgent inThisProcess(TargetFiles files) {
        return new HostAgent(Path.of("/dev/null/none"), files);
    }

    @Override
    public long clockNanos() {
        heardNanos = System.nanoTime();
        return System.nanoTime();
    }

    @Override
    public long compileMillis() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }

    @Override
    public HostFacts facts(String name) {
        return probe.facts(name);
    }

    @Override
    public int listen(String bind) {
        return ConnectivityCheck.listen(bind);
    }

    @Override
    public double roundTripMillis(String host, int port) {
        return ConnectivityCheck.roundTripMillis(host, port);
    }

    @Override
    public int javaFeature(String jdk) {
        return new Jdk(jdk).feature();
    }

    @Override
    public Endpoint relay(Endpoint server, Duration roundTrip) {
        return routes.to(server, roundTrip);
    }

    @Override
    public RestartTimes restart(String process, long fromNanos, Duration after) {
        ChildProcess old = child(process);
        int port = old.ask(ANSWER_LIMIT, ServiceControl::describe).port();
        Threads.sleepUntil(fromNanos + after.toNanos());
        double killed = (System.nanoTime() - fromNanos) / 1e9;
        old.kill();
        List<String> flags = old.launch().arguments();
        String bind = flags.stream()
                .filter(flag -> flag.startsWith("--bind="))
                .map(flag -> flag.substring("--bind=".length()))
                .findFirst()
                .orElse(Endpoint.LOOPBACK);
        // Callers can reach it well before it says that it is ready, and their failures in between count.
        CompletableFuture<Long> listening = ConnectivityCheck.whenOpen(bind, port);
        try {
            start(old.launch().with(flags.stream().map(flag -> flag.startsWith("--port=") ? "--port=" + port : flag)));
        } finally {
            listening.complete(System.nanoTime());
        }
        return new RestartTimes(killed, (listening.join() - fromNanos) / 1e9);
    }

    @Override
    public Census measureAfterGc(String process) {
        return child(process)
                .ask(START_LIMIT, ServiceControl::census)
                .withResident(probe.residentBytes(child(process).pid()));
    }

    @Override
    public @Nullable Watched samplesSoFar() {
        return requireNonNull(watch).soFar();
    }

    @Override
    public ServiceFacts start(Launch launch) {
        ChildProcess child = new ChildProcess(
                launch.handler() == null
                        ? launch
                        : launch.with(
                                Stream.concat(launch.arguments().stream(), loads.hosting(launch.handler()).stream())),
                folder,
                logs);
        children.put(launch.name(), child);
        return child.ask(START_LIMIT, ServiceControl::describe);
    }

    @Override
    public StartedService startService(String name, String target, String bind, boolean onHarnessMachine) {
        return startedServices.start(name, new ServiceCommand(loads.target(target)), bind, onHarnessMachine);
    }

    @Override
    public int reserveService(String name, String target) {
        return startedServices.reserve(name, new ServiceCommand(loads.target(target)));
    }

    @Override
    public DependencyTraffic delayDependency(String name, String dependency, Duration delay) {
        return startedServices.relay(name, dependency).setDelay(delay);
    }

    @Override
    public @Nullable Duration terminateService(String name, long atNanos, Duration limit) {
        return startedServices.terminate(name, atNanos, limit);
    }

    @Override
    public void failService(String name, String symptom) {
        startedServices.named(name).ifPresent(service -> service.fail(symptom));
    }

    @Override
    public void stop(String process) {
        Optional.ofNullable(services.remove(process)).ifPresent(ChainWatcher::close);
        Optional.ofNullable(children.remove(process)).ifPresent(ChildProcess::kill);
        startedServices.stop(process);
    }

    @Override
    public TrialRecord.@Nullable Failure failureOf(String process) {
        ChildProcess child = children.get(process);
        return child == null
                ? startedServices.named(process).map(ServiceProcess::failure).orElse(null)
                : child.failure();
    }

    @Override
    public Sample prepare(String process, Preparation preparation) {
        return child(process).ask(ANSWER_LIMIT.multipliedBy(2), control -> {
            control.prepare(preparation);
            return control.sample();
        });
    }

    @Override
    public Sample prepareRivals(String consumer, Map<Integer, Preparation> byRival) {
        return child(consumer).ask(ANSWER_LIMIT.multipliedBy(1L + byRival.size()), control -> {
            control.prepareRivals(byRival);
            return control.sample();
        });
    }

    @Override
    public Sample drain(String process, Duration limit) {
        return child(process).ask(limit.plus(ANSWER_LIMIT), control -> control.settle(limit));
    }

    @Override
    public void startProfile(String process, Duration limit) {
        if (services.containsKey(process)) {
            service(process).profiler().startFlameGraph(limit);
        } else {
            child(process).control(ANSWER_LIMIT).startProfile();
        }
    }

    @Override
    public String stopProfile(String process, String title) {
        return services.containsKey(process)
                ? service(process).profiler().stopFlameGraph(title)
                : child(process).control(ANSWER_LIMIT).stopProfile(title);
    }

    @Override
    public void prepareStackProfile(String name) {
        service(name).profiler().prepareStacks();
    }

    @Override
    public void startStackProfile(String name, Duration limit) {
        service(name).profiler().startStacks(limit);
    }

    @Override
    public List<SampledStack> stopStackProfile(String name) {
        return service(name).profiler().stopStacks();
    }

    @Override
    public void beginSampling(List<String> processes, long fromNanos, @Nullable Duration length) {
        Optional.ofNullable(watch).ifPresent(WindowSampler::cancel);
        watch = new WindowSampler(processes.stream().map(this::child).toList(), probe, fromNanos, length);
    }

    @Override
    public Watched endSampling(boolean early) {
        WindowSampler sampler = requireNonNull(watch);
        if (early) {
            sampler.cancel();
        }
        return sampler.end();
    }

    @Override
    public void watchService(String name, WatchSpec spec) {
        ChainWatcher known = services.get(name);
        if (known == null || !known.spec().equals(spec)) {
            Optional.ofNullable(services.put(name, new ChainWatcher(spec))).ifPresent(ChainWatcher::close);
        }
    }

    @Override
    public ServiceReading readService(String name) {
        return service(name).read(0);
    }

    @Override
    public @Nullable String serverAt(WatchSpec.Address address) {
        return PortServers.at(address).service().map(PortServers::describe).orElse(null);
    }

    @Override
    public JvmSettings readJvmSettings(String name, Map<String, String> properties) {
        return service(name).readJvmSettings(properties);
    }

    @Override
    public boolean needsInspection(String name) {
        return service(name).needsInspection();
    }

    @Override
    public void prepareInspection(String name) {
        service(name).prepareInspection();
    }

    @Override
    public void beginServiceWatch(String name, long fromNanos, @Nullable Duration length) {
        service(name).begin(fromNanos, length);
    }

    @Override
    public ServiceWatch endServiceWatch(String name) {
        return service(name).end();
    }

    @Override
    public Map<String, byte[]> logs() {
        return changedLogs.in(logs);
    }

    @Override
    LoadDrivers loads() {
        return loads;
    }

    Duration silence() {
        return Duration.ofNanos(System.nanoTime() - heardNanos);
    }

    public void close() {
        children.values().forEach(ChildProcess::kill);
        startedServices.stopAll();
        services.values().forEach(ChainWatcher::close);
        try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException | UncheckedIOException e) {
            System.err.println("could not remove " + folder + ": " + e.getMessage());
        }
    }

    private ChainWatcher service(String name) {
        return requireNonNull(services.get(name), name);
    }

    private ChildProcess child(String process) {
        return requireNonNull(children.get(process), process);
    }
}
