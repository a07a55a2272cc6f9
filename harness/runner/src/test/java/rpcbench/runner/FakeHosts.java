package rpcbench.runner;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;
import rpcbench.agent.Agent;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.process.control.PeerException;
import rpcbench.process.control.Sample;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.hosts.RunClock;

/** Hosts, agents and a clock that exist only in memory. A trial takes no real time, and its figures follow from the cell's settings. */
final class FakeHosts implements RunClock {
    /** Each measured window and round of turns, in order. */
    final List<String> measured = new CopyOnWriteArrayList<>();

    final Map<String, Agent.Launch> running = new ConcurrentHashMap<>();
    final Map<String, TrialRecord.Failure> dead = new ConcurrentHashMap<>();
    final Set<String> lostHosts = ConcurrentHashMap.newKeySet();
    final AtomicInteger started = new AtomicInteger();

    /** The services that a plan can start, by a word in their target's name. */
    final Map<String, FakeService> services = new ConcurrentHashMap<>();

    /** If it is set, it makes one service for each target, from its name. */
    Function<String, FakeService> newService;

    /** The names of the services that have been started and not stopped. */
    final Set<String> startedServices = ConcurrentHashMap.newKeySet();

    ToDoubleFunction<Settings> throughput = cell -> 10_000;

    /** Lets a test give a load another result than the plain one. */
    BiFunction<Settings, LoadResult, LoadResult> changeResult = (cell, result) -> result;

    /** Runs as each driver starts a window. */
    Consumer<LoadSpec> duringLoad = spec -> {};

    /** The pages that a process has touched, from the milliseconds of load so far. */
    LongUnaryOperator touchedPages = millis -> 0;

    /** Whether a process has no descriptor to read its page faults with, from the milliseconds of load so far. */
    LongPredicate outOfDescriptors = millis -> false;

    /** Changes what a driver reports. */
    BiFunction<LoadSpec, LoadResult, LoadResult> report = (spec, result) -> result;

    long availableBytes = 64L << 30;
    long generatorCompileMillis;

    /** The good replies of all the windows so far, which every provider reports as its own. */
    final AtomicLong served = new AtomicLong();

    private final AtomicLong nanos = new AtomicLong();
    private final Random noise = new Random(7);

    Cluster cluster(Plan plan) {
        return new Cluster(new AgentConnections(plan, host -> new FakeAgent(host, this)), new ParallelTasks(), this);
    }

    Optional<FakeService> service(String target) {
        if (newService != null) {
            return Optional.of(services.computeIfAbsent(target, newService));
        }
        return services.keySet().stream().filter(target::contains).findFirst().map(services::get);
    }

    /** Kills every running process whose name starts with the text. */
    void kill(String prefix) {
        running.values().stream()
                .filter(process -> process.name().startsWith(prefix))
                .forEach(process -> dead.put(
                        process.name(),
                        new TrialRecord.Failure(process.name() + " exited with code 137", process.role(), false)));
    }

    /** One driver's result, with 1% of noise. */
    LoadResult result(Settings cell, Duration length) {
        double rate =
                Math.min(throughput.applyAsDouble(cell), cell.get(Keys.RATE).orElse(Double.MAX_VALUE));
        long ok = Math.round(rate * (1 + 0.01 * noise.nextGaussian()) * Units.seconds(length));
        Histogram latency = new Histogram(1);
        latency.recordValueWithCount(1_000_000, ok);
        return changeResult.apply(
                cell,
                new LoadResult(Units.seconds(length), ok, ok, ok, Map.of(), Latencies.of(latency), 0, 0.5, null, null));
    }

    @Override
    public long nanos() {
        return nanos.get();
    }

    @Override
    public long epochMillis() {
        return nanos.get() / 1_000_000;
    }

    @Override
    public void sleep(Duration time) {
        nanos.addAndGet(time.toNanos());
    }

    Sample sample(String process) {
        if (dead.containsKey(process)) {
            throw new PeerException(dead.get(process).message());
        }
        Long pageFaults = outOfDescriptors.test(millis()) ? null : touchedPages();
        return new Sample(
                nanos(),
                new Sample.Jvm(0, 0, 0, 0, 0, 0, 1, 1, 1, 1024, 2, Map.of(), null, pageFaults),
                new Sample.Calls(served.get(), 0, 0, 0, 0, 0, 0, Map.of(), Map.of(), Sample.Work.NONE, null));
    }

    long touchedPages() {
        return touchedPages.applyAsLong(millis());
    }

    long millis() {
        return Duration.ofNanos(nanos()).toMillis();
    }
}
