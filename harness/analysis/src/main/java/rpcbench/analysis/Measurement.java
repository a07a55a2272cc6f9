package rpcbench.analysis;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.Findings;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.Requests;
import rpcbench.wire.FailureKind;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/**
 * What some load showed. A figure that its driver cannot give is absent.
 *
 * @param loop {@code closed} or {@code open}; closed-loop percentiles understate stalls
 * @param sendLatencyMs of an open loop, counted from the actual send
 */
public record Measurement(
        double seconds,
        double throughput,
        long bytesPerSecond,
        Requests requests,
        Map<FailureKind, Long> errors,
        String loop,
        @Nullable Percentiles latencyMs,
        @Nullable Percentiles sendLatencyMs,
        @Nullable Map<String, Requests> addresses,
        @Nullable Map<Integer, Long> statuses,
        List<Finding> findings) {
    /** Of a lone {@code load}. */
    public static Measurement of(Settings settings, LoadResult result) {
        Evidence evidence = new Evidence(settings, result);
        return of(settings, evidence.traffic(), Findings.of(evidence, List.of()));
    }

    static Measurement of(Settings settings, Traffic traffic, List<Finding> findings) {
        Map<String, Requests> addresses = new TreeMap<>();
        Map<Integer, Long> statuses = new TreeMap<>();
        for (LoadResult.Detail detail : traffic.details()) {
            detail.addresses().forEach((address, requests) -> addresses.merge(address, requests, Requests::plus));
            detail.statuses().forEach((status, count) -> statuses.merge(status, count, Long::sum));
        }
        return new Measurement(
                traffic.seconds(),
                traffic.throughput(),
                Math.round(traffic.aSecond(LoadResult::bytesInWindow)),
                traffic.requests(),
                traffic.errors(),
                settings.isOpenLoop() ? "open" : "closed",
                Percentiles.of(traffic.latency(), settings.get(Keys.DRIVER) != Choices.DriverKind.AB),
                Percentiles.of(
                        Latencies.merge(traffic.details().stream()
                                .map(LoadResult.Detail::sendLatency)
                                .filter(Objects::nonNull)),
                        true),
                addresses.isEmpty() ? null : addresses,
                statuses.isEmpty() ? null : statuses,
                findings);
    }
}
