package rpcbench.analysis.choose;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.sizing.ErlangC;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.ServerTrait;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Workload;

/**
 * The workers and the queue that a service needs, and the server models that can suit it.
 *
 * @param rate at the peak; absent for as much as the connections and the cores allow
 */
public record ServerSizing(
        Duration cpu,
        Duration waiting,
        int connections,
        @Nullable Double rate,
        int cores,
        Duration timeout) {
    /** About what a server itself spends on a small call. */
    private static final Duration OVERHEAD = Duration.ofNanos(30_000);

    /** The workers are sized for this many times the given rate. */
    private static final int HEADROOM = 2;

    private static final double UTILISATION = 0.8;

    /** Past this many connections, a thread for each is no longer a sound choice. */
    private static final int MOST_THREADS = 2000;

    /** A call in flight needs a connection, so more workers than connections would never be used. */
    public int workers() {
        long needed = ErlangC.of(plannedRate(), service(), timeout, UTILISATION).recommended();
        return (int) Math.min(Math.min(Keys.MAX_THREADS, connections), Math.max(2L * cores, needed));
    }

    /** Room for every connection's call, and for twice as many connections if the last of their calls would still be in time. */
    public int queue() {
        return (int) Math.max(
                connections, Math.min(2.0 * connections, plannedRate() * Units.seconds(timeout.minus(service()))));
    }

    /** The plan keys, as {@code KEY=VALUE}, whose combinations are the models to race. */
    public List<String> keys() {
        String servers = Arrays.stream(ServerKind.values())
                .filter(this::suits)
                .map(Words::of)
                .collect(Collectors.joining(","));
        return List.of(
                "server=" + servers,
                "dispatch=" + (waiting.isZero() ? "workers,event-loop" : "workers"),
                "workers=" + workers(),
                "queue=" + queue(),
                "concurrency=" + connections,
                "workload=" + new Workload(0, cpu, waiting, 0, Duration.ZERO));
    }

    /** A server that spends a worker on each connection needs one for each, with room for more, and would never serve one in its queue. */
    public Settings adjusted(Settings cell) {
        return cell.get(Keys.SERVER).spendsWorkerPerConnection()
                ? cell.with(Keys.WORKERS, HEADROOM * connections).with(Keys.QUEUE, Optional.of(0))
                : cell;
    }

    public List<String> explanation() {
        String basis = isLimitedByRate()
                ? "%s calls/s, which leaves room above your %s"
                        .formatted(Units.figure(plannedRate()), Units.figure(requireNonNull(rate)))
                : "%s calls/s, the most that %s"
                        .formatted(
                                Units.figure(plannedRate()),
                                cpuRate() < connectionRate()
                                        ? Units.plural(cores, "core") + " can compute"
                                        : Units.plural(connections, "connection") + " can ask for");
        return List.of(
                "Workers: %s. They are sized for %s; about %s are then busy."
                        .formatted(
                                Units.count(workers()), basis, Units.figure(plannedRate() * Units.seconds(service()))),
                "Queue: %s. It has room for a call from every connection, and rejects what is beyond it."
                        .formatted(Units.count(queue())));
    }

    /** Left out are those that cannot wait if the handler does, and a thread for each connection where far fewer threads do. */
    private boolean suits(ServerKind server) {
        if (server.servesOneConnection()
                || server.has(ServerTrait.VIRTUAL_THREADS)
                || server.has(ServerTrait.ONE_CONNECTION_PER_CLIENT)) {
            return false;
        } else if (server.spendsWorkerPerConnection()) {
            return connections <= MOST_THREADS && (waiting.isZero() || !isLimitedByRate());
        }
        return server.has(ServerTrait.WORKERS) || waiting.isZero();
    }

    private Duration service() {
        return cpu.plus(OVERHEAD).plus(waiting);
    }

    /** With a rate it is also enough to answer a call from every connection at once in half the time-out. */
    private double plannedRate() {
        double most = Math.min(cpuRate(), connectionRate());
        return rate == null ? most : Math.min(most, HEADROOM * Math.max(rate, connections / Units.seconds(timeout)));
    }

    private boolean isLimitedByRate() {
        return plannedRate() < Math.min(cpuRate(), connectionRate());
    }

    private double cpuRate() {
        return cores / Units.seconds(cpu.plus(OVERHEAD));
    }

    private double connectionRate() {
        return connections / Units.seconds(service());
    }
}
