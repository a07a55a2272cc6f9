package rpcbench.runner.trial;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.Cluster;

/** One moment in the near future, as each host's own clock names it. */
final class CommonStart {
    /** Time for the order to start to reach every host, beside the round trips that it takes. */
    private static final Duration NOTICE = Duration.ofMillis(20);

    private static final Duration NOTICE_FOR_EACH_HOST = Duration.ofMillis(2);

    private final Map<AgentConnection, AgentConnection.ClockOffset> offsets;
    private final long nanos;
    private final long epochMillis;

    CommonStart(List<AgentConnection> hosts, Cluster cluster) {
        offsets = cluster.tasks().byItem(hosts, AgentConnection::clockOffset);
        long slowest = offsets.values().stream()
                .mapToLong(AgentConnection.ClockOffset::roundTripNanos)
                .max()
                .orElseThrow();
        Duration ahead = NOTICE.plusNanos(3 * slowest).plus(NOTICE_FOR_EACH_HOST.multipliedBy(hosts.size()));
        nanos = cluster.clock().nanos() + ahead.toNanos();
        epochMillis = cluster.clock().epochMillis() + ahead.toMillis();
    }

    long nanosOn(AgentConnection host) {
        return nanos + requireNonNull(offsets.get(host)).offsetNanos();
    }

    long epochMillis() {
        return epochMillis;
    }
}
