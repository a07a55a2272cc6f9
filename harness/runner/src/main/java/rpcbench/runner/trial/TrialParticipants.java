package rpcbench.runner.trial;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import rpcbench.model.Role;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.wire.Endpoint;
import rpcbench.wire.control.Sample;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/**
 * The JVMs and hosts that take part in a cell's trials.
 *
 * @param running the JVMs that are not down on purpose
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
                jvms.stream().filter(jvm -> !jvm.spec().isDown()).toList(),
                drivers,
                Stream.concat(jvms.stream().map(RunningJvm::host), drivers.stream())
                        .distinct()
                        .toList());
    }

    public List<RunningJvm> runningProviders() {
        return providers.stream().filter(running::contains).toList();
    }

    public List<Endpoint> endpoints() {
        return providers.stream().map(RunningJvm::endpoint).toList();
    }

    /** What one driver calls. */
    List<Endpoint> targets(int share) {
        if (cell.viaConsumer()) {
            return List.of(Endpoint.consumer(consumers.get(share).port(), cell.get(Keys.PAYLOAD)));
        }
        List<Endpoint> all = endpoints();
        return cell.get(Keys.BALANCE) == Choices.Balance.STICKY ? List.of(all.get(share % all.size())) : all;
    }

    /**
     * Waits until no process has work left, and returns their counters. Consumers go first: they may still be sending, and some
     * providers are busy until the connections close.
     */
    Map<RunningJvm, Sample> drain(ParallelTasks tasks) {
        Duration limit = cell.driverTimeout()
                .plus(cell.get(Keys.WORKLOAD).longestSleep())
                .plusSeconds(5);
        Function<RunningJvm, Sample> settle = jvm -> jvm.agent().settle(jvm.name(), limit);
        Map<RunningJvm, Sample> after = new HashMap<>(tasks.byItem(consumers, settle));
        after.putAll(tasks.byItem(runningProviders(), settle));
        return after;
    }
}
