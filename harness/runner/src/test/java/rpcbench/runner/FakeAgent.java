package rpcbench.runner;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import rpcbench.agent.Agent;
import rpcbench.core.Endpoint;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.load.Driver;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;
import rpcbench.model.HoldSpec;
import rpcbench.model.HostFacts;
import rpcbench.model.HostRecord;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RequestCounts;
import rpcbench.model.RestartTimes;
import rpcbench.model.Role;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.service.Target;
import rpcbench.model.watch.JvmSettings;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.Tier;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.control.Census;
import rpcbench.process.control.PeerException;
import rpcbench.process.control.Preparation;
import rpcbench.process.control.Sample;
import rpcbench.process.control.ServiceFacts;
import rpcbench.runner.hosts.AgentConnection;

/** One of the {@link FakeHosts}: its agent, and the connection to it. */
final class FakeAgent implements UnsimulatedAgent, AgentConnection {
    private final HostSpec spec;
    private final FakeHosts hosts;
    private final Map<Integer, LoadSpec> loads = new ConcurrentHashMap<>();
    private final Map<Integer, TurnSpec> armedTurns = new ConcurrentHashMap<>();
    private final Map<String, FakeService> services = new ConcurrentHashMap<>();
    private final Semaphore halts = new Semaphore(0);
    private Map<String, Sample> watched = Map.of();

    FakeAgent(HostSpec spec, FakeHosts hosts) {
        this.spec = spec;
        this.hosts = hosts;
    }

    @Override
    public HostSpec spec() {
        return spec;
    }

    @Override
    public void request() {}

    @Override
    public void open(Set<String> programs) {}

    @Override
    public void close() {}

    @Override
    public HostFacts facts() {
        return facts(spec.name());
    }

    @Override
    public String address() {
        return Endpoint.LOOPBACK;
    }

    @Override
    public Agent agent() {
        if (loss().isPresent()) {
            throw new PeerException("ended");
        }
        return this;
    }

    @Override
    public Optional<String> loss() {
        return Optional.of("host " + spec.name() + " was lost").filter(any -> hosts.lostHosts.contains(spec.name()));
    }

    @Override
    public String log() {
        return "";
    }

    @Override
    public ClockOffset clockOffset() {
        return new ClockOffset(0, 0);
    }

    @Override
    public List<String> classPath(String program) {
        return List.of();
    }

    @Override
    public long clockNanos() {
        return hosts.nanos();
    }

    /** All of it was spent before any load. */
    @Override
    public long compileMillis() {
        return hosts.generatorCompileMillis;
    }

    @Override
    public HostFacts facts(String name) {
        return new HostFacts(
                name,
                name,
                "cpu",
                List.of(0, 1),
                2,
                64L << 30,
                hosts.availableBytes,
                "os",
                "java",
                17,
                1 << 20,
                null,
                null,
                null,
                Map.of(),
                null);
    }

    @Override
    public int listen(String bind) {
        return 1;
    }

    @Override
    public double roundTripMillis(String host, int port) {
        return 1;
    }

    @Override
    public int javaFeature(String jdk) {
        return 17;
    }

    @Override
    public Endpoint relay(Endpoint server, Duration roundTrip) {
        return server;
    }

    @Override
    public void uploadTargets(Map<String, Target> targets, Map<String, byte[]> files) {}

    @Override
    public ServiceFacts start(Launch launch) {
        hosts.running.put(launch.name(), launch);
        return new ServiceFacts(10_000 + hosts.started.incrementAndGet(), List.of(), Map.of());
    }

    @Override
    public StartedService startService(String name, String target, String bind, boolean onHarnessMachine) {
        services.put(name, hosts.service(target).orElseThrow());
        services.get(name).start();
        hosts.startedServices.add(name);
        if (services.get(name).exits) {
            throw new PeerException(name + " exited with code 1.");
        }
        return new StartedService(10_000 + hosts.started.incrementAndGet(), 1, 0, 0);
    }

    @Override
    public RestartTimes restart(String process, long fromNanos, Duration after) {
        return new RestartTimes(Units.seconds(after), Units.seconds(after) + 1);
    }

    @Override
    public Census measureAfterGc(String process) {
        return new Census(1, 1, 1, 1, 1);
    }

    @Override
    public void openIdleConnections(HoldSpec hold) {}

    @Override
    public IdleConnectionCounts idleConnectionCounts(int share) {
        return new IdleConnectionCounts(5, 5, Map.of(), Map.of(), Map.of(), new RequestCounts(5, 0));
    }

    @Override
    public void closeIdleConnections(int share) {}

    @Override
    public Driver.Output progress(int share, int firstTick) {
        return null;
    }

    @Override
    public Tick awaitTick(int share, int index) {
        return null;
    }

    @Override
    public void interruptDriver(int share) {
        stopDriver(share);
    }

    @Override
    public int warmGenerator(LoadSpec spec) {
        return 1;
    }

    @Override
    public Answers answers(LoadSpec spec) {
        return new Answers(hosts.result(spec.settings(), Duration.ofMillis(1)), List.of());
    }

    @Override
    public void stopDriver(int share) {
        halts.release();
    }

    @Override
    public Watched samplesSoFar() {
        return null;
    }

    @Override
    public void stop(String process) {
        hosts.running.remove(process);
        hosts.startedServices.remove(process);
    }

    @Override
    public TrialRecord.Failure failureOf(String process) {
        return hosts.dead.get(process);
    }

    @Override
    public Sample prepare(String process, Preparation preparation) {
        return hosts.sample(process);
    }

    @Override
    public Sample prepareRivals(String consumer, Map<Integer, Preparation> byRival) {
        return hosts.sample(consumer);
    }

    @Override
    public Sample drain(String process, Duration limit) {
        return hosts.sample(process);
    }

    @Override
    public void prepareDriver(LoadSpec load) {
        loads.put(load.slot(), load);
    }

    @Override
    public Driver.Output drive(int share, long startNanos) {
        LoadSpec load = loads.get(share);
        Duration length = Objects.requireNonNullElse(load.window(), Duration.ofSeconds(1));
        hosts.duringLoad.accept(load);
        if (share == 0) {
            hosts.measured.add(load.settings().text(Keys.SERVER));
            hosts.sleep(length);
        } else if (length.toHours() > 0) {
            // A window of hours ends only when it is halted.
            halts.acquireUninterruptibly();
        }
        LoadResult result = hosts.report.apply(load, result(load, length, false));
        hosts.served.addAndGet(result.ok());
        return new Driver.Output(result, List.of(), Map.of());
    }

    @Override
    public List<SampledReply> sampleReplies(LoadSpec load) {
        return List.of(
                hosts.service(load.settings().text(Keys.TARGET)).orElseThrow().reply());
    }

    @Override
    public void prepareTurns(TurnSpec turns) {
        armedTurns.put(turns.share(), turns);
    }

    @Override
    public TurnResults driveTurns(int share, long startNanos) {
        TurnSpec turns = armedTurns.get(share);
        Duration each = turns.length().multipliedBy(turns.passes());
        Map<Integer, TurnResults.Turns> results = new TreeMap<>();
        turns.loads().forEach((rival, load) -> {
            LoadResult whole = result(load, each, true);
            results.put(
                    rival,
                    new TurnResults.Turns(
                            whole, List.of(new TurnResults.Turn(0, each.toNanos(), whole.ok(), 0)), false));
        });
        if (share == 0) {
            hosts.measured.add("turns of " + turns.rivals());
            hosts.sleep(turns.expectedLength());
        }
        return new TurnResults(turns.rivals(), results);
    }

    @Override
    public void beginSampling(List<String> processes, long fromNanos, Duration length) {
        watched = processes.stream().collect(Collectors.toMap(name -> name, hosts::sample));
    }

    @Override
    public Watched endSampling(boolean early) {
        Map<String, List<Sample>> samples = new HashMap<>();
        Map<String, Long> resident = new HashMap<>();
        watched.forEach((name, first) -> {
            samples.put(name, List.of(first, hosts.sample(name)));
            resident.put(name, 4096 * hosts.touchedPages());
        });
        return new Watched(
                samples, resident, new HostRecord(spec.name(), 0.5, 0, null, null, null, null, null, null, null));
    }

    @Override
    public void watchService(String name, WatchSpec service) {}

    @Override
    public ServiceReading readService(String name) {
        return services.containsKey(name) ? services.get(name).read(0) : new ServiceReading(0, Map.of());
    }

    @Override
    public String serverAt(WatchSpec.Address address) {
        return address.port() == 8080 ? "4711 (java)" : null;
    }

    @Override
    public JvmSettings readJvmSettings(String name, Map<String, String> properties) {
        return services.get(name).jvm;
    }

    @Override
    public boolean needsInspection(String name) {
        return name.startsWith("target ")
                || (services.containsKey(name) && services.get(name).runsOutOfMemoryWhenInspected);
    }

    @Override
    public void prepareInspection(String name) {
        hosts.measured.add("idle dumps");
        if (services.containsKey(name)) {
            hosts.dead.put(name, new TrialRecord.Failure("it ran out of memory", Role.PROVIDER, true));
        }
    }

    @Override
    public void beginServiceWatch(String name, long fromNanos, Duration length) {}

    @Override
    public ServiceWatch endServiceWatch(String name) {
        return new ServiceWatch(
                services.containsKey(name) ? services.get(name).readings() : List.of(),
                hosts.measured.contains("idle dumps")
                        ? List.of(new ServiceWatch.ThreadSample(0, List.of()))
                        : List.of(),
                services.containsKey(name) ? services.get(name).gauges() : List.of(),
                null,
                List.of("watched on " + spec.name()),
                Tier.UNNAMED,
                List.of());
    }

    @Override
    public Map<String, byte[]> logs() {
        return Map.of();
    }

    private LoadResult result(LoadSpec load, Duration length, boolean inTurns) {
        return hosts.service(load.settings().text(Keys.TARGET))
                .map(service -> service.serve(load, length, inTurns))
                .orElseGet(() -> hosts.result(load.settings(), length));
    }
}
