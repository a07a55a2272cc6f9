package rpcbench.analysis;

import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.PooledNoise;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.verdict.Verdict.Outcome;

/**
 * One figure of a new build or run, against the base.
 *
 * @param interval of the new figure over the base; absent where there are too few samples
 * @param leastMargin what endless rounds would leave of its margin, since processes or machines differ; a logarithm
 * @param tolerance the loss that is no regression, as a fraction
 */
public record MetricChange(
        Figure figure,
        double base,
        double next,
        @Nullable Interval interval,
        double leastMargin,
        double tolerance,
        Weight weight) {
    private static final int ENDLESS_ROUNDS = 100_000;

    /** Within a run, the figures are looked at after every round, and after each launch. Set by simulation. */
    private static final double CHANCES_IN_ROUNDS = 20;

    /** What can be compared. */
    public enum Figure {
        THROUGHPUT("throughput", "calls/s"),
        SUSTAINED_THROUGHPUT("throughput under sustained load", "calls/s"),
        P50("median latency", "ms"),
        P99("p99 latency", "ms"),
        SUSTAINED_P99("p99 latency under sustained load", "ms"),
        CPU("CPU for each call", "\u00b5s"),
        HANDLER_CPU("handler CPU", "\u00b5s"),
        CAPACITY("capacity", "calls/s"),
        SAFE_RATE("safe rate", "calls/s");

        private final String words;
        private final String unit;

        Figure(String words, String unit) {
            this.words = words;
            this.unit = unit;
        }

        public String words() {
            return words;
        }

        public String unit() {
            return unit;
        }

        boolean higherIsBetter() {
            return unit.equals("calls/s");
        }
    }

    /** What a figure means for the comparison as a whole. */
    public enum Weight {
        /** The comparison passes only if a regression in it is ruled out. */
        DECISIVE,
        /** It is too noisy for that, so the comparison passes if its measured loss is within the tolerance. */
        COARSE,
        /** A regression in it fails the comparison, but it may stay undecided. */
        EARLY_WARNING,
        /** It is only shown. */
        INFORMATIVE
    }

    /** The function gives the margin of error of a noise, for the risk that the caller may take. */
    public static MetricChange of(
            Figure figure,
            double base,
            double next,
            Noise noise,
            ToDoubleFunction<Noise> margin,
            double tolerance,
            Weight weight) {
        return new MetricChange(
                figure,
                base,
                next,
                Interval.around(next / base, margin.applyAsDouble(noise)),
                margin.applyAsDouble(noise.after(ENDLESS_ROUNDS, 0)),
                tolerance,
                weight);
    }

    /**
     * Of two cells that a run measures in the same rounds until it can decide. Empty unless both have the figure.
     *
     * @param processes the usual variance of this figure between two processes of one build
     * @param fresh whether it may be measured again on fresh processes
     */
    public static Optional<MetricChange> between(
            Figure figure, Series base, Series next, double processes, boolean fresh, double tolerance, Weight weight) {
        if (base.figure() <= 0 || next.figure() <= 0) {
            return Optional.empty();
        }
        Noise noise = Noise.between(base, next, processes, PooledNoise.NONE, figure == Figure.THROUGHPUT);
        // Each further launch may add less risk than the one before.
        // A figure that spends the whole budget on one pair of processes has more chances to err with it.
        double chances = (fresh ? 2 : 3) + Math.pow(base.launches().length, 2) / 4;
        return Optional.of(of(
                figure,
                base.figure(),
                next.figure(),
                noise,
                own -> own.margin((fresh ? 1 : 4) * CHANCES_IN_ROUNDS, chances),
                tolerance,
                weight));
    }

    public MetricChange withWeight(Weight changed) {
        return new MetricChange(figure, base, next, interval, leastMargin, tolerance, changed);
    }

    /** Whether the loss as it was measured, without its interval, is more than the tolerance. */
    public boolean isPastTolerance() {
        return loss(ratio()) > tolerance;
    }

    /** The new figure over the base. */
    public double ratio() {
        return next / base;
    }

    /** The largest loss that the data allows, as a fraction: of a rate, or as a rise in time. */
    public double maxLoss() {
        return interval == null
                ? Double.POSITIVE_INFINITY
                : Math.max(0, Math.max(loss(interval.low()), loss(interval.high())));
    }

    /** It is worse or better only if its whole interval lies past the tolerance. */
    public Outcome outcome() {
        return outcome(interval);
    }

    public boolean isRegression() {
        return weight != Weight.INFORMATIVE && outcome() == Outcome.WORSE;
    }

    /** Whether it keeps the comparison from passing, without failing it. */
    public boolean isOpen() {
        return outcome() == Outcome.UNDECIDED
                && (weight == Weight.DECISIVE || (weight == Weight.COARSE && isPastTolerance()));
    }

    /** Whether it would stay undecided however many rounds were added. */
    public boolean isBeyondRounds() {
        return outcome(Interval.around(ratio(), leastMargin)) == Outcome.UNDECIDED;
    }

    private Outcome outcome(@Nullable Interval range) {
        if (range == null) {
            return Outcome.UNDECIDED;
        }
        double most = Math.max(loss(range.low()), loss(range.high()));
        if (Math.min(loss(range.low()), loss(range.high())) > tolerance) {
            return Outcome.WORSE;
        }
        return most < -tolerance ? Outcome.BETTER : most <= tolerance ? Outcome.GOOD_ENOUGH : Outcome.UNDECIDED;
    }

    private double loss(double ratio) {
        return figure.higherIsBetter() ? 1 - ratio : ratio - 1;
    }
}
