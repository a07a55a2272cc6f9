package rpcbench.cli.run;

import java.util.List;
import java.util.stream.Stream;
import rpcbench.cli.hosts.Station;
import rpcbench.model.Role;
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
record Cast(
        Settings cell,
        List<Jvm> providers,
        List<Jvm> consumers,
        List<Jvm> running,
        List<Station> drivers,
        List<Station> stations) {
    static Cast of(Settings cell, Rig rig) {
        List<Jvm> jvms = rig.jvms(cell);
        List<Station> drivers = rig.drivers(cell);
        return new Cast(
                cell,
                jvms.stream().filter(jvm -> jvm.slot().role() == Role.PROVIDER).toList(),
                jvms.stream().filter(jvm -> jvm.slot().role() == Role.CONSUMER).toList(),
                jvms.stream().filter(jvm -> !jvm.slot().isDown()).toList(),
                drivers,
                Stream.concat(jvms.stream().map(Jvm::station), drivers.stream())
                        .distinct()
                        .toList());
    }

    List<Jvm> runningProviders() {
        return providers.stream().filter(running::contains).toList();
    }

    List<Endpoint> endpoints() {
        return providers.stream().map(Jvm::endpoint).toList();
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
