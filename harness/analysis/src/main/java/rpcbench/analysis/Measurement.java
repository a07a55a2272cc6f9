package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.findings.Finding;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.ImportedResult;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.RequestCounts;

/**
 * What some load showed. A figure that its driver cannot give is absent.
 *
 * @param loop {@code closed} or {@code open}; closed-loop percentiles understate stalls
 * @param sendLatencyMs of an open loop, counted from the actual send
 * @param exceptions the exceptions that have a name, by that name
 * @param methods each method of a mix
 * @param attempts how often a request was tried, retries included. One that was never sent has no attempt
 * @param stages each stage of a staged load
 * @param stoppedBecause why the generator ended the load before its time, if it did
 * @param answers the replies by outcome, and a sample of each kind of failure
 * @param unknown the figures that an imported result does not have, and that are therefore 0 here
 */
public record Measurement(
        @JsonIgnore double seconds,
        double throughput,
        @JsonIgnore long bytesPerSecond,
        @JsonIgnore RequestCounts requests,
        @JsonIgnore Map<FailureKind, Long> errors,
        String loop,
        @Nullable Percentiles latencyMs,
        @Nullable Percentiles sendLatencyMs,
        @Nullable Map<String, RequestCounts> addresses,
        @Nullable Map<Integer, Long> statuses,
        List<Finding> findings,
        @JsonIgnore Map<String, Long> exceptions,
        @Nullable Map<String, Measurement> methods,
        @JsonIgnore Set<Figure> unknown,
        @Nullable Long attempts,
        @Nullable List<StageMeasurement> stages,
        @JsonUnwrapped Outcomes answers,
        @Nullable String stoppedBecause) {
    /** What may be missing from a saved result. */
    public enum Figure {
        SECONDS,
        BYTES,
        COUNTS
    }

    public Measurement(
            double seconds,
            double throughput,
            long bytesPerSecond,
            RequestCounts requests,
            Map<FailureKind, Long> errors,
            String loop,
            @Nullable Percentiles latencyMs,
            @Nullable Percentiles sendLatencyMs,
            @Nullable Map<String, RequestCounts> addresses,
            @Nullable Map<Integer, Long> statuses,
            List<Finding> findings) {
        this(
                seconds,
                throughput,
                bytesPerSecond,
                requests,
                errors,
                loop,
                latencyMs,
                sendLatencyMs,
                addresses,
                statuses,
                findings,
                Map.of(),
                null,
                Set.of(),
                null,
                null,
                Outcomes.NONE,
                null);
    }

    /** Failures by kind, where each exception that has a name is a kind of its own. */
    public Map<String, Long> failures() {
        Map<String, Long> failures = new LinkedHashMap<>();
        long named = exceptions.values().stream().mapToLong(Long::longValue).sum();
        errors.forEach(
                (kind, count) -> failures.put(kind.toString(), kind == FailureKind.EXCEPTION ? count - named : count));
        exceptions.forEach((name, count) -> failures.merge(name, count, Long::sum));
        failures.values().removeIf(count -> count == 0);
        return failures;
    }

    public boolean anySucceeded() {
        return requests.ok() > 0 || throughput > 0;
    }

    /** The same windows with a better estimate of their throughput. Rates that are parts of it keep their shares. */
    Measurement withThroughput(double changed) {
        double factor = throughput == 0 ? 1 : changed / throughput;
        Map<String, Measurement> scaled = null;
        if (methods != null) {
            scaled = new LinkedHashMap<>(methods);
            scaled.replaceAll((name, method) -> method.withThroughput(factor * method.throughput()));
        }
        return new Measurement(
                seconds,
                changed,
                Math.round(factor * (double) bytesPerSecond),
                requests,
                errors,
                loop,
                latencyMs,
                sendLatencyMs,
                addresses,
                statuses,
                findings,
                exceptions,
                scaled,
                unknown,
                attempts,
                stages,
                answers,
                stoppedBecause);
    }

    /** The figures that JSON holds only if they are known. */
    @JsonAnyGetter
    Map<String, Object> known() {
        Map<String, Object> known = new LinkedHashMap<>();
        if (!unknown.contains(Figure.SECONDS)) {
            known.put("seconds", seconds);
        }
        if (!unknown.contains(Figure.BYTES)) {
            known.put("bytes_per_second", bytesPerSecond);
        }
        if (!unknown.contains(Figure.COUNTS)) {
            known.put("requests", requests);
            known.put("errors", failures());
        }
        return known;
    }

    static Measurement of(Settings settings, Traffic traffic, List<Finding> findings) {
        if (!traffic.stated().isEmpty()) {
            return imported(settings, traffic, findings);
        }
        Map<String, RequestCounts> addresses = new TreeMap<>();
        Map<Integer, Long> statuses = new TreeMap<>();
        Map<String, Long> exceptions = new TreeMap<>();
        Map<String, List<LoadResult>> byMethod = new LinkedHashMap<>();
        for (LoadResult.Detail detail : traffic.details()) {
            detail.addresses().forEach((address, requests) -> addresses.merge(address, requests, RequestCounts::plus));
            detail.statuses().forEach((status, count) -> statuses.merge(status, count, Long::sum));
            detail.exceptions().forEach((name, count) -> exceptions.merge(name, count, Long::sum));
            detail.methods()
                    .forEach((name, result) -> byMethod.computeIfAbsent(name, first -> new ArrayList<>())
                            .add(result));
        }
        Map<String, Measurement> methods = new LinkedHashMap<>();
        byMethod.forEach((name, results) ->
                methods.put(name, of(settings, new Traffic(results, traffic.seconds()), List.of())));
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
                findings,
                exceptions,
                methods.isEmpty() ? null : methods,
                Set.of(),
                traffic.attempts().orElse(null),
                StageMeasurement.of(settings, traffic),
                Outcomes.of(traffic),
                traffic.results().stream()
                        .flatMap(result -> result.stoppedBecause().stream())
                        .findFirst()
                        .orElse(null));
    }

    private static Measurement imported(Settings settings, Traffic traffic, List<Finding> findings) {
        Set<Figure> unknown = EnumSet.noneOf(Figure.class);
        Map.<Figure, Predicate<ImportedResult>>of(
                        Figure.SECONDS,
                        one -> one.seconds() == null,
                        Figure.BYTES,
                        one -> one.bytesPerSecond() == null,
                        Figure.COUNTS,
                        one -> !one.counted())
                .forEach((figure, lacks) -> {
                    if (traffic.stated().stream().anyMatch(lacks)) {
                        unknown.add(figure);
                    }
                });
        return new Measurement(
                traffic.stated().stream()
                        .mapToDouble(one -> Objects.requireNonNullElse(one.seconds(), 0.0))
                        .max()
                        .orElseThrow(),
                traffic.throughput(),
                Math.round(traffic.statedRate(one -> Objects.requireNonNullElse(one.bytesPerSecond(), 0.0))),
                traffic.requests(),
                traffic.errors(),
                settings.isOpenLoop() ? "open" : "closed",
                Percentiles.stated(traffic.results()),
                null,
                null,
                null,
                findings,
                Map.of(),
                null,
                unknown,
                null,
                null,
                Outcomes.NONE,
                null);
    }
}
