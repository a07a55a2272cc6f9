package rpcbench.report;

import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Interval;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.findings.Finding;
import rpcbench.wire.Units;

/** Figures and names as every format spells them. An absent figure is empty. */
final class Text {
    private Text() {}

    static String figure(@Nullable Double value) {
        return value == null ? "" : Units.figure(value);
    }

    static String interval(@Nullable Interval interval) {
        return interval == null ? "" : Units.figure(interval.low()) + " to " + Units.figure(interval.high());
    }

    static String times(@Nullable Double ratio) {
        return ratio == null ? "" : Units.figure(ratio) + "x";
    }

    static String latency(Measurement measurement, ToDoubleFunction<Percentiles> which) {
        Percentiles latency = measurement.latencyMs();
        return latency == null || Double.isNaN(which.applyAsDouble(latency))
                ? ""
                : Units.figure(which.applyAsDouble(latency));
    }

    /** For a count that is a mean. */
    static String whole(double value) {
        return Units.count(Math.round(value));
    }

    static String failures(Measurement measurement) {
        return measurement.unknown().contains(Measurement.Figure.COUNTS)
                ? ""
                : measurement.errors().isEmpty() ? "0" : errors(measurement.failures());
    }

    static String errors(Map<?, Long> errors) {
        return errors.entrySet().stream()
                .map(error -> Units.count(error.getValue()) + " " + error.getKey())
                .collect(Collectors.joining(", "));
    }

    static String ids(List<Finding> findings) {
        return findings.stream().map(finding -> finding.id().toString()).collect(Collectors.joining(", "));
    }

    static String finding(Finding finding) {
        return finding.id() + ": " + finding.evidence() + ". Advice: " + finding.advice() + ".";
    }

    static String plural(long count, String noun) {
        return Units.count(count) + " " + noun + (count == 1 ? "" : "s");
    }
}
