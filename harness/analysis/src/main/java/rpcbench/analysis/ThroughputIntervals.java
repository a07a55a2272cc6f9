package rpcbench.analysis;

import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.decide.Jvms;
import rpcbench.core.settings.Settings;

/**
 * A t interval for each cell's own throughput. A few samples can agree by chance, so where the machine's speed sets the
 * figure, no interval is narrower than the run's typical noise and the difference between JVMs allow.
 */
final class ThroughputIntervals {
    private static final double NORMAL_QUANTILE = 1.96;

    private final List<Settings> cells;
    private final List<double[]> samples;
    private final Jvms jvms;
    private final double typicalVariance;

    /** The samples are each cell's throughputs. */
    ThroughputIntervals(List<Settings> cells, List<double[]> samples, Jvms jvms) {
        this.cells = cells;
        this.samples = samples;
        this.jvms = jvms;
        double[] variances = IntStream.range(0, cells.size())
                .filter(this::followsTheMachine)
                .mapToObj(samples::get)
                .filter(own -> own.length >= Statistics.MIN_SAMPLES && StatUtils.mean(own) > 0)
                .mapToDouble(own -> StatUtils.variance(own) / Math.pow(StatUtils.mean(own), 2))
                .toArray();
        typicalVariance = variances.length == 0 ? 0 : StatUtils.percentile(variances, 50);
    }

    /** @param countingError as a fraction of the throughput */
    @Nullable
    Interval of(int cell, double throughput, long launches, double countingError) {
        double[] own = samples.get(cell);
        if (own.length < Statistics.MIN_SAMPLES) {
            return null;
        }
        double least = followsTheMachine(cell)
                ? NORMAL_QUANTILE * Math.sqrt(typicalVariance / own.length + jvms.of(cell) / (double) launches)
                : 0;
        double half = countingError * throughput
                + Math.max(least * throughput, Statistics.halfWidth(Statistics.deviation(own), own.length, 1));
        return throughput - half < throughput / Interval.WIDEST
                ? null
                : new Interval(throughput - half, throughput + half);
    }

    /** A set rate or a sleep makes a throughput as steady as the clock. */
    private boolean followsTheMachine(int cell) {
        return !cells.get(cell).isOpenLoop() && !cells.get(cell).waitsOnTheClock();
    }
}
