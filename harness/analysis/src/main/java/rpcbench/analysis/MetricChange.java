package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Words;

/**
 * One figure of a cell in two runs.
 *
 * @param interval of the new figure over the old; absent where either side has too few samples
 * @param drift the factor by which the interval allows for a machine that changed between the runs
 */
public record MetricChange(
        String figure,
        double base,
        double next,
        @Nullable Interval interval,
        double drift,
        boolean higherIsBetter,
        Weight weight) {
    /** What a figure means for the comparison as a whole. */
    public enum Weight {
        /** The comparison passes only if a regression in it is ruled out. */
        DECISIVE,
        /** A regression in it fails the comparison, but callers do not feel it, so it may stay undecided. */
        EARLY_WARNING,
        /** It is only shown. */
        INFORMATIVE
    }

    /** What the data supports. */
    public enum Outcome {
        REGRESSION,
        IMPROVEMENT,
        WITHIN_LIMIT,
        UNDECIDED;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /**
     * Welch's interval on the logs of unpaired samples.
     *
     * @param drift a further doubt, as a factor, for what differs between runs and not within one
     */
    static @Nullable Interval between(double ratio, double[] base, double[] next, double drift, int comparisons) {
        double[] a = Arrays.stream(base).map(Math::log).toArray();
        double[] b = Arrays.stream(next).map(Math::log).toArray();
        if (Math.min(a.length, b.length) < Statistics.MIN_SAMPLES
                || !DoubleStream.concat(Arrays.stream(a), Arrays.stream(b)).allMatch(Double::isFinite)) {
            return null;
        }
        double ofA = StatUtils.variance(a) / a.length;
        double ofB = StatUtils.variance(b) / b.length;
        double half = 0;
        if (ofA + ofB > 0) {
            double freedom = (ofA + ofB) * (ofA + ofB) / (ofA * ofA / (a.length - 1) + ofB * ofB / (b.length - 1));
            half = new TDistribution(freedom).inverseCumulativeProbability(1 - Statistics.RISK / 2 / comparisons)
                    * Math.sqrt(ofA + ofB);
        }
        double factor = Math.exp(Math.hypot(half, Math.log(drift)));
        return new Interval(ratio / factor, ratio * factor);
    }

    /** Whether a regression in it fails the comparison. */
    public boolean gates() {
        return weight != Weight.INFORMATIVE;
    }

    /** Whether it would stay undecided however many samples were taken. */
    public boolean driftHides(double tolerance) {
        Interval narrowest = new Interval(next / base / drift, next / base * drift);
        return new MetricChange(figure, base, next, narrowest, drift, higherIsBetter, weight).outcome(tolerance)
                == Outcome.UNDECIDED;
    }

    /** A regression or an improvement is one whose whole interval lies past the tolerance. */
    public Outcome outcome(double tolerance) {
        if (interval == null) {
            return Outcome.UNDECIDED;
        }
        double leastLoss = higherIsBetter ? 1 - interval.high() : interval.low() - 1;
        double mostLoss = higherIsBetter ? 1 - interval.low() : interval.high() - 1;
        return leastLoss > tolerance
                ? Outcome.REGRESSION
                : mostLoss < -tolerance
                        ? Outcome.IMPROVEMENT
                        : mostLoss <= tolerance ? Outcome.WITHIN_LIMIT : Outcome.UNDECIDED;
    }
}
