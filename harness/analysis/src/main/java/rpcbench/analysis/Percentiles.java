package rpcbench.analysis;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import rpcbench.model.LoadResult;

/** Milliseconds. ab gives nothing between p99 and the maximum, so there {@code p999} is absent. A figure that an imported result does not have is NaN, and is left out of JSON. */
@JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = Percentiles.Absent.class)
public record Percentiles(
        double min,
        double mean,
        double p50,
        double p90,
        double p95,
        double p99,
        @Nullable Double p999,
        double max) {
    /** Jackson leaves out whatever this equals. */
    static final class Absent {
        @Override
        public boolean equals(@Nullable Object value) {
            return value == null || value instanceof Absent || (value instanceof Double figure && figure.isNaN());
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    /** Of results that ran together only the extremes and the mean follow: percentiles cannot be merged. */
    static @Nullable Percentiles stated(List<LoadResult> results) {
        Function<String, DoubleStream> each = name -> results.stream()
                .mapToDouble(
                        result -> requireNonNull(result.stated()).latencyMs().getOrDefault(name, Double.NaN));
        ToDoubleFunction<String> lone =
                name -> results.size() == 1 ? each.apply(name).sum() : Double.NaN;
        double[] means = each.apply("mean").toArray();
        double mean = results.size() == 1
                ? means[0]
                : IntStream.range(0, means.length)
                                .mapToDouble(index -> results.get(index).ok() == 0
                                        ? Double.NaN
                                        : means[index] * results.get(index).ok())
                                .sum()
                        / results.stream().mapToLong(LoadResult::ok).sum();
        Percentiles stated = new Percentiles(
                each.apply("min").min().orElseThrow(),
                mean,
                lone.applyAsDouble("p50"),
                lone.applyAsDouble("p90"),
                lone.applyAsDouble("p95"),
                lone.applyAsDouble("p99"),
                Double.isNaN(lone.applyAsDouble("p999")) ? null : lone.applyAsDouble("p999"),
                each.apply("max").max().orElseThrow());
        return DoubleStream.of(stated.min, stated.mean, stated.p50, stated.p90, stated.p95, stated.p99, stated.max)
                        .allMatch(Double::isNaN)
                ? null
                : stated;
    }

    public static @Nullable Percentiles of(Histogram nanos, boolean hasTail) {
        if (nanos.getTotalCount() == 0) {
            return null;
        }
        DoubleUnaryOperator at = percentile -> nanos.getValueAtPercentile(percentile) / 1e6;
        return new Percentiles(
                nanos.getMinValue() / 1e6,
                nanos.getMean() / 1e6,
                at.applyAsDouble(50),
                at.applyAsDouble(90),
                at.applyAsDouble(95),
                at.applyAsDouble(99),
                hasTail ? at.applyAsDouble(99.9) : null,
                nanos.getMaxValue() / 1e6);
    }
}
