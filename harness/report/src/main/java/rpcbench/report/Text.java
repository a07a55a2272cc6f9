package rpcbench.report;

import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Interval;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.findings.Finding;
import rpcbench.core.Units;

/** Figures and names as every format spells them. An absent figure is empty. */
public final class Text {
    private Text() {}

    public static String figure(@Nullable Double value) {
        return value == null ? "" : Units.figure(value);
    }

    /** An interval that spans more than a factor of ten says nothing, and one around nothing is left out. */
    public static String interval(@Nullable Interval interval) {
        if (interval == null || interval.high() == 0) {
            return "";
        }
        return isInformative(interval)
                ? Units.figure(interval.low()) + " to " + Units.figure(interval.high())
                : "too noisy";
    }

    public static boolean isInformative(Interval interval) {
        return interval.high() < 10 * interval.low();
    }

    /** Empty unless both figures are above zero. */
    public static String ratio(double numerator, double denominator) {
        return numerator > 0 && denominator > 0 ? times(numerator / denominator) : "";
    }

    /** An upper bound as a percentage, rounded up so that it stays one. */
    public static String atMost(double share) {
        double tenths = Math.max(1, Math.ceil(1000 * share - 1e-9));
        return tenths >= 100 ? (long) Math.ceil(tenths / 10) + "%" : Units.formatShare(tenths / 1000);
    }

    /** The figure that ranks a cell: its p99 or its throughput. NaN for the p99 of a cell without replies. */
    public static double rankedValue(CellResult cell, boolean byLatency) {
        Percentiles latency = cell.total().latencyMs();
        return !byLatency ? cell.total().throughput() : latency == null ? Double.NaN : latency.p99();
    }

    public static String rate(CellResult cell) {
        return Units.figure(cell.total().throughput()) + " calls/s";
    }

    /** "3 of 5 cells", "all 5 cells", "both cells" or "the only cell". */
    public static String share(long count, long all, String noun) {
        if (count < all) {
            return Units.count(count) + " of " + Units.plural(all, noun);
        }
        return all == 1 ? "the only " + noun : all == 2 ? "both " + noun + "s" : "all " + Units.plural(all, noun);
    }

    public static String allOf(List<String> items) {
        return series(items, " and ");
    }

    public static String anyOf(List<String> items) {
        return series(items, " or ");
    }

    /** Names at most eight, and counts the rest. */
    private static String series(List<String> items, String conjunction) {
        int most = 8;
        if (items.size() > most + 1) {
            return String.join(", ", items.subList(0, most)) + conjunction + (items.size() - most)
                    + " more in the tables";
        }
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + conjunction + items.get(last);
    }

    public static String times(@Nullable Double ratio) {
        return ratio == null ? "" : Units.figure(ratio) + "x";
    }

    public static String latency(Measurement measurement, ToDoubleFunction<Percentiles> which) {
        Percentiles latency = measurement.latencyMs();
        return latency == null || Double.isNaN(which.applyAsDouble(latency))
                ? ""
                : Units.figure(which.applyAsDouble(latency));
    }

    /** For a count that is a mean. */
    public static String whole(double value) {
        return Units.count(Math.round(value));
    }

    public static String failures(Measurement measurement) {
        return measurement.unknown().contains(Measurement.Figure.COUNTS)
                ? ""
                : measurement.errors().isEmpty() ? "0" : errors(measurement.failures());
    }

    public static String errors(Map<?, Long> errors) {
        return errors.entrySet().stream()
                .map(error -> Units.count(error.getValue()) + " " + error.getKey())
                .collect(Collectors.joining(", "));
    }

    public static String ids(List<Finding> findings) {
        return findings.stream().map(finding -> finding.id().toString()).collect(Collectors.joining(", "));
    }

    public static String finding(Finding finding) {
        return finding.id() + ": " + finding.evidence() + ". Advice: " + finding.advice() + ".";
    }
}
