package rpcbench.cli.run;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rpcbench.cli.hosts.Station;
import rpcbench.cli.hosts.Tasks;
import rpcbench.model.Held;
import rpcbench.model.HoldSpec;
import rpcbench.wire.Threads;

/** Idle connections on several hosts. Closing it closes them. */
public final class Holders implements AutoCloseable {
    private final List<Station> stations;
    private final Tasks tasks;
    private final List<Integer> shares;

    /** Starts opening them, each host by its index. */
    public Holders(List<Station> stations, Tasks tasks, IntFunction<HoldSpec> specs) {
        this.stations = stations;
        this.tasks = tasks;
        shares = IntStream.range(0, stations.size()).boxed().toList();
        tasks.forEach(shares, share -> stations.get(share).agent().hold(specs.apply(share)));
    }

    /** By host. */
    public Map<String, Held> state() {
        List<Held> each = tasks.map(shares, share -> stations.get(share).agent().held(share));
        return shares.stream()
                .collect(Collectors.toMap(
                        share -> stations.get(share).spec().name(), each::get, Held::plus, LinkedHashMap::new));
    }

    Held total() {
        return state().values().stream().reduce(Held.NONE, Held::plus);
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
