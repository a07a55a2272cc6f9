package rpcbench.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rpcbench.process.control.ServiceFacts;

/**
 * One set of JVMs, started together: a fork, a batch of one, or what a resumed run needed of it.
 *
 * @param batches how many launches its fork was split into
 * @param warm the cells whose JVMs were seen to be warm
 * @param startSeconds how long its processes took to start and warm; absent if they never got that far
 */
public record LaunchRecord(
        int launch,
        int fork,
        int batches,
        List<Started> processes,
        List<Window> warmup,
        Set<Integer> warm,
        List<Link> links,
        @Nullable Double startSeconds) {
    /**
     * One JVM of the launch.
     *
     * @param cells those that it served
     */
    public record Started(String name, Role role, String host, List<Integer> cells, ServiceFacts facts) {}

    /**
     * A short stretch of warm-up.
     *
     * @param jitShare the compile time of the busiest JVM over the window's length
     * @param newPagesPerSecond the page faults that made a process larger, of the process that had most; absent where the system does not count them
     */
    public record Window(
            int cell,
            long endMillis,
            int concurrency,
            double throughput,
            double jitShare,
            @Nullable Double newPagesPerSecond) {}

    /** The idle round trip from a consumer host to a provider host: the median time of a TCP handshake. */
    public record Link(String from, String to, double roundTripMillis) {}
}
