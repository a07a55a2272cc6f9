package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.studies.Studies;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.RequestCounts;
import rpcbench.model.Role;
import rpcbench.model.plan.Plan;

/**
 * One cell, analysed.
 *
 * @param total of its whole windows; the throughput comes from its short turns where it took them
 * @param consumers each driver's part
 * @param tail latency by percentile, as far as the samples reach
 */
public record CellResult(
        int index,
        String label,
        Status status,
        Evidence evidence,
        Measurement total,
        @Nullable TurnTotals turns,
        @Nullable Interval throughputInterval,
        @Nullable Interval p99Interval,
        @Nullable TimeSplit timeSplit,
        ResourceCost provider,
        @Nullable ResourceCost consumer,
        List<Part> consumers,
        SortedMap<Double, Double> tail) {
    private static final double[] TAIL = {10, 25, 50, 75, 90, 95, 98, 99, 99.5, 99.8, 99.9, 99.95, 99.99, 99.999};

    /** A cell has failed when one of its trials did, or when no good reply arrived while it was measured. */
    public enum Status {
        OK,
        FAILED,
        INCOMPLETE;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /** One consumer's traffic, and how far its host is from the providers. */
    public record Part(
            String host,
            @Nullable Double roundTripMs,
            @JsonUnwrapped Measurement measurement) {}

    static CellResult of(
            int index,
            String label,
            Evidence cell,
            Measurement total,
            @Nullable Interval throughputInterval,
            @Nullable Interval p99Interval) {
        Plan plan = cell.run().header().plan();
        Settings settings = cell.settings();
        boolean failed = !cell.failures().isEmpty() || (!cell.trials().isEmpty() && total.throughput() == 0);
        boolean whole = cell.wholeTrials() >= (plan.decision().race() ? 1 : plan.trialsPerCell());

        double windows = cell.traffic().throughput();
        double scale = windows == 0 ? 1 : total.throughput() / windows;
        return new CellResult(
                index,
                label,
                failed ? Status.FAILED : whole ? Status.OK : Status.INCOMPLETE,
                cell,
                total,
                TurnTotals.of(cell.run(), index),
                throughputInterval,
                p99Interval,
                TimeSplit.of(cell),
                ResourceCost.of(cell, Role.PROVIDER),
                settings.viaConsumer() && cell.traffic().stated().isEmpty()
                        ? ResourceCost.of(cell, Role.CONSUMER)
                        : null,
                IntStream.range(0, cell.drivers().size())
                        .mapToObj(share -> part(cell, share, scale))
                        .toList(),
                tail(cell));
    }

    public Settings settings() {
        return evidence.settings();
    }

    /** The length of its short turns; absent if it had only whole windows. */
    public @Nullable Double sliceMs() {
        return turns == null ? null : turns.sliceMs();
    }

    /** Of its windows and its short turns together. */
    public RequestCounts allRequests() {
        return turns == null ? total.requests() : total.requests().plus(turns.requests());
    }

    public Studies studies() {
        return Studies.of(evidence);
    }

    /** Whether rpcbench ran its providers, and so knows their figures. */
    public boolean hasProvider() {
        return !settings().hasTarget()
                && evidence.traffic().stated().isEmpty()
                && settings().get(Keys.OUTAGE) != Choices.Outage.RESTART;
    }

    public boolean isMeasured() {
        return !evidence.trials().isEmpty();
    }

    /** Whether every request succeeded and every trial was counted right. */
    public boolean isClean() {
        return status != Status.FAILED && isMeasured() && allRequests().failed() == 0 && !has(FindingId.COUNT_MISMATCH);
    }

    public boolean has(FindingId id) {
        return total.findings().stream().anyMatch(finding -> finding.id() == id);
    }

    public List<Finding> findings(FindingId.Kind kind) {
        return total.findings().stream()
                .filter(finding -> finding.id().kind() == kind)
                .toList();
    }

    public boolean providerIsSaturated() {
        return has(FindingId.PROVIDER_CPU) || has(FindingId.PROVIDER_WORKERS) || has(FindingId.PROVIDER_SELECTOR);
    }

    private static Part part(Evidence cell, int share, double scale) {
        Measurement own = Measurement.of(cell.settings(), cell.drivers().get(share), List.of());
        OptionalDouble roundTrip = cell.roundTripMillis(share);
        return new Part(
                cell.traffic().stated().isEmpty()
                        ? cell.driverHost(share)
                        : cell.traffic().stated().get(share).source(),
                roundTrip.isPresent() ? roundTrip.getAsDouble() : null,
                scale == 1 ? own : own.withThroughput(scale * own.throughput()));
    }

    private static SortedMap<Double, Double> tail(Evidence cell) {
        Histogram latency = cell.latency();
        double furthest = cell.settings().get(Keys.DRIVER) == Choices.DriverKind.AB ? 99 : 100;
        SortedMap<Double, Double> tail = new TreeMap<>();
        if (cell.traffic().stated().size() == 1) {
            Map.of("p50", 50.0, "p90", 90.0, "p95", 95.0, "p99", 99.0)
                    .forEach((name, percentile) -> Optional.ofNullable(
                                    cell.traffic().stated().get(0).latencyMs().get(name))
                            .filter(millis -> millis > 0)
                            .ifPresent(millis -> tail.put(percentile, millis)));
        }
        Arrays.stream(TAIL)
                .filter(percentile -> percentile <= furthest && latency.getTotalCount() * (1 - percentile / 100) >= 1)
                .forEach(percentile -> tail.put(percentile, latency.getValueAtPercentile(percentile) / 1e6));
        return tail;
    }
}
