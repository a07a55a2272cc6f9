package rpcbench.runner;

import java.util.List;
import java.util.stream.Stream;
import rpcbench.model.Role;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.wire.Endpoint;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/**
 * The JVMs and hosts that take part in a cell's trials.
 *
 * @param running the JVMs that are not down on purpose
 * @param drivers where each driver runs
 * @param stations every host of all those, once
 */
record TrialParticipants(
        Settings cell,
        List<RunningJvm> providers,
        List<RunningJvm> consumers,
        List<RunningJvm> running,
        List<AgentConnection> drivers,
        List<AgentConnection> stations) {
    static TrialParticipants of(Settings cell, RunningJvms rig) {
        List<RunningJvm> jvms = rig.jvms(cell);
        List<AgentConnection> drivers = rig.drivers(cell);
        return new TrialParticipants(
                cell,
                jvms.stream().filter(jvm -> jvm.slot().role() == Role.PROVIDER).toList(),
                jvms.stream().filter(jvm -> jvm.slot().role() == Role.CONSUMER).toList(),
                jvms.stream().filter(jvm -> !jvm.slot().isDown()).toList(),
                drivers,
                Stream.concat(jvms.stream().map(RunningJvm::station), drivers.stream())
                        .distinct()
                        .toList());
    }

    List<RunningJvm> runningProviders() {
        return providers.stream().filter(running::contains).toList();
    }

    List<Endpoint> endpoints() {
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
}
