package rpcbench.runner;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.load.Driver;
import rpcbench.model.Extras;
import rpcbench.model.LoadSpec;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.ParallelTasks;

/** Starts every driver and every watch of a trial at one moment, each on its own host's clock. */
final class MeasurementWindow {
    /** Time for the order to start to reach every host, beside the round trips that it takes. */
    private static final Duration NOTICE = Duration.ofMillis(20);

    /** A provider that restarts is killed after this part of the window. */
    private static final int KILLED_AFTER = 6;

    private final TrialParticipants cast;
    private final LoadAmount dose;
    private final ParallelTasks tasks;
    private final List<Integer> shares;
    private final Map<AgentConnection, AgentConnection.Clock> clocks;
    private final long startNanos;
    private final long startMillis;
    private final Map<Integer, Driver.Output> outputs = new ConcurrentSkipListMap<>();
    private volatile Extras.@Nullable Restart restart;

    /** Fixes the moment, which is near: drive at once. */
    MeasurementWindow(TrialParticipants cast, LoadAmount dose, List<RunningJvm> watched, ParallelTasks tasks) {
        this.cast = cast;
        this.dose = dose;
        this.tasks = tasks;
        shares = IntStream.range(0, cast.drivers().size()).boxed().toList();
        tasks.forEach(
                shares,
                share -> cast.drivers()
                        .get(share)
                        .agent()
                        .arm(new LoadSpec(
                                cast.cell(),
                                cast.targets(share),
                                dose.leadIn(),
                                dose.window(),
                                dose.requests(),
                                share,
                                dose.seed(),
                                true)));
        clocks = tasks.byItem(cast.stations(), AgentConnection::clock);
        long slowest = clocks.values().stream()
                .mapToLong(AgentConnection.Clock::roundTripNanos)
                .max()
                .orElseThrow();
        startNanos = System.nanoTime()
                + NOTICE.toNanos()
                + 3 * slowest
                + cast.stations().size() * 2_000_000L;
        startMillis = System.currentTimeMillis()
                + Duration.ofNanos(startNanos - System.nanoTime())
                        .plus(dose.leadIn())
                        .toMillis();
        tasks.forEach(
                cast.stations(),
                station -> station.agent()
                        .beginWatch(
                                watched.stream()
                                        .filter(jvm -> jvm.station().equals(station))
                                        .map(RunningJvm::name)
                                        .toList(),
                                opensOn(station),
                                dose.window()));
    }

    /** When it opens, after the lead-in. */
    long startMillis() {
        return startMillis;
    }

    /** Blocks until the last reply is in. */
    void drive() {
        tasks.forEach(drivers().toList(), Runnable::run);
    }

    /** The same, while the first provider is killed and started again. */
    void driveThroughRestart() {
        RunningJvm victim = cast.providers().get(0);
        Runnable outage = () -> restart = victim.agent()
                .restart(
                        victim.name(),
                        opensOn(victim.station()),
                        requireNonNull(dose.window()).dividedBy(KILLED_AFTER));
        tasks.forEach(Stream.concat(drivers(), Stream.of(outage)).toList(), Runnable::run);
    }

    Map<AgentConnection, Agent.Watched> endWatch() {
        return tasks.byItem(cast.stations(), station -> station.agent().endWatch());
    }

    List<Driver.Output> outputs() {
        return List.copyOf(outputs.values());
    }

    Extras.@Nullable Restart restart() {
        return restart;
    }

    private Stream<Runnable> drivers() {
        return shares.stream().map(share -> () -> {
            AgentConnection station = cast.drivers().get(share);
            outputs.put(share, station.agent().drive(share, startsOn(station)));
        });
    }

    private long startsOn(AgentConnection station) {
        return startNanos + requireNonNull(clocks.get(station)).offsetNanos();
    }

    private long opensOn(AgentConnection station) {
        return startsOn(station) + dose.leadIn().toNanos();
    }
}
