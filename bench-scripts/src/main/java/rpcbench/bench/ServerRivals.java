package rpcbench.bench;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.engine.TurnGenerator;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.turns.RivalResult;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.process.control.PeerException;

/** Servers that the generator in this JVM calls in turn. The CPU time is the servers'. */
final class ServerRivals implements Rivals {
    private static final Duration TURN = Duration.ofMillis(20);
    private static final Duration BLOCK = TURN.multipliedBy(16);

    /** Hundreds of connections take longer to fill and drain. */
    private static final Duration LONG_TURN = Duration.ofMillis(160);

    private final List<Server> servers;
    private final Settings load;
    private long seed;

    record Server(String name, PinnedProcess process, Endpoint endpoint) {}

    ServerRivals(List<Server> servers, Settings load) {
        this.servers = servers;
        this.load = load;
    }

    @Override
    public Map<String, CpuUse> block() {
        Duration turn = load.get(Keys.CONCURRENCY) > 100 ? LONG_TURN : TURN;
        Map<Integer, LoadSpec> loads = new HashMap<>();
        for (Server server : servers) {
            loads.put(
                    loads.size(),
                    new LoadSpec(load, List.of(server.endpoint()), Duration.ZERO, turn, null, 0, 1, false));
        }
        TurnSpec spec = new TurnSpec(0, 1, servers.size(), loads, turn, (int) BLOCK.dividedBy(turn), seed++);
        try (TurnGenerator generator =
                new TurnGenerator(spec, each -> PreparedTarget.echo(each.targets(), each.settings()))) {
            // Accepting the connections is not part of a call.
            Threads.sleep(turn);
            List<Long> before = cpuNanos();
            List<RivalResult> results = TurnResults.byRival(List.of(generator.run(System.nanoTime())));
            List<Long> after = cpuNanos();
            Map<String, CpuUse> block = new HashMap<>();
            for (int i = 0; i < servers.size(); i++) {
                LoadResult result = results.get(i).drivers().get(0);
                if (result.failed() > 0) {
                    throw new PeerException("calls to " + servers.get(i).name() + " failed: " + result.errors());
                }
                block.put(servers.get(i).name(), new CpuUse(result.ok(), after.get(i) - before.get(i)));
            }
            return block;
        }
    }

    @Override
    public long compilerNanos() {
        return servers.stream()
                        .mapToLong(server -> server.process().compilerNanos())
                        .sum()
                + PinnedProcess.compilerNanos(ProcessHandle.current().pid());
    }

    private List<Long> cpuNanos() {
        return servers.stream().map(server -> server.process().cpuNanos()).toList();
    }
}
