package rpcbench.analysis;

import java.util.function.DoubleUnaryOperator;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Milliseconds. ab gives nothing between p99 and the maximum, so there {@code p999} is absent. */
public record Percentiles(
        double min,
        double mean,
        double p50,
        double p90,
        double p95,
        double p99,
        @Nullable Double p999,
        double max) {
    static @Nullable Percentiles of(Histogram nanos, boolean hasTail) {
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
