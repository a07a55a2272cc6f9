package rpcbench.runner.studies;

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
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.hosts.RunClock;

/** Idle connections on several hosts. Closing it closes them. */
final class IdleConnections implements AutoCloseable {
    private final List<AgentConnection> hosts;
    private final ParallelTasks tasks;
    private final RunClock clock;
    private final List<Integer> shares;

    /** Starts opening them, each host by its index. */
    IdleConnections(List<AgentConnection> hosts, Cluster cluster, IntFunction<HoldSpec> specs) {
        this.hosts = hosts;
        tasks = cluster.tasks();
        clock = cluster.clock();
        shares = IntStream.range(0, hosts.size()).boxed().toList();
        tasks.forEach(shares, share -> hosts.get(share).agent().openIdleConnections(specs.apply(share)));
    }

    /** By host. */
    Map<String, IdleConnectionCounts> state() {
        List<IdleConnectionCounts> each =
                tasks.map(shares, share -> hosts.get(share).agent().idleConnectionCounts(share));
        return shares.stream()
                .collect(Collectors.toMap(
                        share -> hosts.get(share).spec().name(),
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
            clock.sleep(Duration.ofMillis(100));
        }
    }

    @Override
    public void close() {
        tasks.forEach(shares, share -> hosts.get(share).agent().closeIdleConnections(share));
    }
}
