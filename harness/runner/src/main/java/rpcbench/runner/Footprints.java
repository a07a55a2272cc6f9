package rpcbench.runner;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rpcbench.model.Extras;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.wire.control.Census;
import rpcbench.wire.control.PeerException;

/** Measures what JVMs hold before and after something, by a full collection at each end. */
final class Footprints {
    private final ParallelTasks tasks;
    private final Map<String, Extras.Footprint> ofIdle = new HashMap<>();

    Footprints(ParallelTasks tasks) {
        this.tasks = tasks;
    }

    Map<RunningJvm, Census> census(List<RunningJvm> jvms) {
        return tasks.byItem(jvms, jvm -> jvm.agent().census(jvm.name()));
    }

    List<Extras.Footprint> since(Map<RunningJvm, Census> before) {
        return census(List.copyOf(before.keySet())).entrySet().stream()
                .map(after -> new Extras.Footprint(
                        after.getKey().name(), requireNonNull(before.get(after.getKey())), after.getValue()))
                .toList();
    }

    /**
     * Returns once the connections are open. A JVM keeps the threads and memory that it once needed, so only its first
     * idle connections show what they cost.
     */
    IdleConnections hold(List<RunningJvm> providers, Supplier<IdleConnections> opener) {
        Map<RunningJvm, Census> before = census(providers.stream()
                .filter(jvm -> !ofIdle.containsKey(jvm.name()))
                .toList());
        IdleConnections holders = opener.get();
        try {
            holders.awaitOpen();
            since(before).forEach(footprint -> ofIdle.put(footprint.process(), footprint));
            return holders;
        } catch (PeerException e) {
            holders.close();
            throw e;
        }
    }

    List<Extras.Footprint> ofIdle(List<RunningJvm> providers) {
        return providers.stream()
                .flatMap(jvm -> Stream.ofNullable(ofIdle.get(jvm.name())))
                .toList();
    }
}
