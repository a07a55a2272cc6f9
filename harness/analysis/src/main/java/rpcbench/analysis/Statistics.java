package rpcbench.analysis;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.HdrHistogram.Histogram;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Latencies;

/** Intervals from a few samples. Below three there are none. */
final class Statistics {
    static final int MIN_SAMPLES = 3;
    static final double RISK = 0.05;

    private static final Map<List<Integer>, Double> QUANTILES = new ConcurrentHashMap<>();

    private Statistics() {}

    /** Half the width of a t interval for the mean, wide enough for all the comparisons to hold together. */
    static double halfWidth(double deviation, int samples, int comparisons) {
        double t = QUANTILES.computeIfAbsent(
                List.of(samples, comparisons),
                key -> new TDistribution(samples - 1).inverseCumulativeProbability(1 - RISK / 2 / comparisons));
        return t * deviation / Math.sqrt(samples);
    }

    static double deviation(double[] samples) {
        return Math.sqrt(StatUtils.variance(samples));
    }

    /**
     * For the p99 of all the parts merged. It comes from leaving each part out in turn, since the parts' own p99s do
     * not average to it.
     */
    static @Nullable Interval p99Millis(List<Histogram> parts) {
        int count = parts.size();
        if (count < MIN_SAMPLES || parts.stream().anyMatch(part -> part.getTotalCount() == 0)) {
            return null;
        }
        Histogram all = Latencies.newHistogram();
        parts.forEach(all::add);
        double[] logs = parts.stream()
                .mapToDouble(part -> {
                    Histogram rest = all.copy();
                    rest.subtract(part);
                    return Math.log((double) Math.max(1, rest.getValueAtPercentile(99)));
                })
                .toArray();
        double factor = Math.exp(halfWidth(deviation(logs) * (count - 1), count, 1));
        double p99 = all.getValueAtPercentile(99) / 1e6;
        return Interval.around(p99, factor);
    }
}
