package rpcbench.runner.trial;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadSpec;
import rpcbench.model.Role;
import rpcbench.process.control.PeerException;
import rpcbench.process.control.Preparation;
import rpcbench.process.control.Sample;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.processes.RunningJvms;

/**
 * The JVMs and hosts that take part in a cell's trials.
 *
 * @param running the providers and consumers that are up; a user's own service is not among them
 * @param drivers where each driver runs
 * @param hosts every host of all those, once
 */
public record TrialParticipants(
        Settings cell,
        List<RunningJvm> providers,
        List<RunningJvm> consumers,
        List<RunningJvm> running,
        List<AgentConnection> drivers,
        List<AgentConnection> hosts) {

    public static TrialParticipants of(Settings cell, RunningJvms all) {
        List<RunningJvm> jvms = all.of(cell);
        List<AgentConnection> drivers = all.drivers(cell);
        return new TrialParticipants(
                cell,
                jvms.stream().filter(jvm -> jvm.spec().role() == Role.PROVIDER).toList(),
                jvms.stream().filter(jvm -> jvm.spec().role() == Role.CONSUMER).toList(),
                jvms.stream().filter(jvm -> jvm.spec().hasControlChannel()).toList(),
                drivers,
                Stream.concat(jvms.stream().map(RunningJvm::host), drivers.stream())
                        .distinct()
                        .toList());
    }

    public List<RunningJvm> runningProviders() {
        return providers.stream().filter(running::contains).toList();
    }

    /**
     * The providers, as the driver or the consumer of one share reaches them.
     *
     * @param sleeps false to skip the round trip, as a warm-up does. A relay then still passes the calls on, so that it warms too.
     */
    public List<Endpoint> endpoints(int share, boolean sleeps) {
        Duration roundTrip = cell.get(Keys.RTT);
        return providers.stream()
                .map(RunningJvm::endpoint)
                .map(provider -> roundTrip.isZero()
                        ? provider
                        : drivers.get(share).agent().relay(provider, sleeps ? roundTrip : Duration.ZERO))
                .toList();
    }

    /** What one driver calls. */
    List<Endpoint> targets(int share, boolean sleeps) {
        if (cell.viaConsumer()) {
            return List.of(Endpoint.consumer(consumers.get(share).port(), cell.get(Keys.PAYLOAD)));
        }
        List<Endpoint> all = endpoints(share, sleeps);
        return cell.get(Keys.BALANCE) == Choices.Balance.STICKY ? List.of(all.get(share % all.size())) : all;
    }

    LoadSpec loadSpec(int share, LoadAmount load, RivalPlace place) {
        // A warm-up or a profile has a window of its own length, in which the stages would be cut off.
        boolean runsStages = cell.get(Keys.STAGES)
                .filter(stages -> stages.length().equals(load.window()))
                .isPresent();
        return new LoadSpec(
                runsStages ? cell : cell.withoutStages(),
                targets(share, load.sleeps()),
                load.leadIn(),
                load.window(),
                load.requests(),
                share,
                load.seed(),
                true,
                place.numbers(share, drivers.size()));
    }

    Preparation preparation(RunningJvm jvm, boolean sleeps) {
        List<Endpoint> called =
                jvm.spec().role() == Role.CONSUMER ? endpoints(jvm.spec().index(), sleeps) : List.of();
        return new Preparation(cell, called, jvm.spec().index(), sleeps);
    }

    /**
     * Waits until no process of these cells has work left, and returns their counters. Consumers go first: they may still be sending,
     * and some providers are busy until the connections close.
     */
    static Map<RunningJvm, Sample> drain(List<TrialParticipants> cells, ParallelTasks tasks) {
        Duration limit = cells.stream()
                .map(each -> each.cell
                        .driverTimeout()
                        .plus(each.cell.get(Keys.WORKLOAD).longestSleep())
                        .plusSeconds(5))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        cells.forEach(TrialParticipants::requireLiveServices);
        Map<RunningJvm, Sample> after = new HashMap<>();
        for (Role role : List.of(Role.CONSUMER, Role.PROVIDER)) {
            List<RunningJvm> jvms = cells.stream()
                    .flatMap(each -> each.running.stream())
                    .filter(jvm -> jvm.spec().role() == role)
                    .distinct()
                    .toList();
            after.putAll(tasks.byItem(jvms, jvm -> jvm.agent().drain(jvm.name(), limit)));
        }
        return after;
    }

    /** A user's own service has no control channel that would report its end, so it is asked for. */
    private void requireLiveServices() {
        providers.stream()
                .filter(jvm -> jvm.pid() != null)
                .flatMap(service -> Stream.ofNullable(service.agent().failureOf(service.name())))
                .findFirst()
                .ifPresent(failure -> {
                    throw new PeerException(failure.message());
                });
    }

    /** Runs the work. If it fails, the processes that are left are drained, so that the next trial finds nothing queued. */
    static <T> T drainedAfterFailure(List<TrialParticipants> cells, ParallelTasks tasks, Supplier<T> work) {
        try {
            return work.get();
        } catch (PeerException e) {
            for (TrialParticipants cell : cells) {
                try {
                    drain(List.of(cell), tasks);
                } catch (PeerException again) {
                    e.addSuppressed(again);
                }
            }
            throw e;
        }
    }
}
