package rpcbench.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One result as ab or wrk printed it. Whatever the text did not hold is absent.
 *
 * @param source its file and line
 * @param throughput of the replies that were ok
 * @param counted whether the text held the request counts
 * @param latencyMs by the names of a measurement's latencies
 * @param notes what a reader must know of it
 */
public record ImportedResult(
        String source,
        double throughput,
        @Nullable Double seconds,
        boolean counted,
        @Nullable Double bytesPerSecond,
        Map<String, Double> latencyMs,
        List<String> notes) {}
