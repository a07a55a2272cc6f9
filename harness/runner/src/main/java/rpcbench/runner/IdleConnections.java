package rpcbench.runner;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rpcbench.model.HoldSpec;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.wire.Threads;

/** Idle connections on several hosts. Closing it closes them. */
public final class IdleConnections implements AutoCloseable {
    private final List<AgentConnection> stations;
    private final ParallelTasks tasks;
    private final List<Integer> shares;

    /** Starts opening them, each host by its index. */
    public IdleConnections(List<AgentConnection> stations, ParallelTasks tasks, IntFunction<HoldSpec> specs) {
        this.stations = stations;
        this.tasks = tasks;
        shares = IntStream.range(0, stations.size()).boxed().toList();
        tasks.forEach(shares, share -> stations.get(share).agent().hold(specs.apply(share)));
    }

    /** By host. */
    public Map<String, IdleConnectionCounts> state() {
        List<IdleConnectionCounts> each =
                tasks.map(shares, share -> stations.get(share).agent().held(share));
        return shares.stream()
                .collect(Collectors.toMap(
                        share -> stations.get(share).spec().name(),
                        each::get,
                        IdleConnectionCounts::plus,
                        LinkedHashMap::new));
    }

    IdleConnectionCounts total() {
        return state().values().stream().reduce(IdleConnectionCounts.NONE, IdleConnectionCounts::plus);
    }

    /** Every connection has a deadline, so this ends. */
    void awaitOpen() {
        while (total().pending() > 0) {
            Threads.sleep(Duration.ofMillis(100));
        }
    }

    @Override
    public void close() {
        tasks.forEach(shares, share -> stations.get(share).agent().release(share));
    }
}
