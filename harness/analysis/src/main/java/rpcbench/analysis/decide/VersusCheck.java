package rpcbench.analysis.decide;

import com.fasterxml.jackson.annotation.JsonValue;
import rpcbench.core.Words;

/**
 * One figure of a new build against the old one's.
 *
 * @param noise of the gap between them
 * @param tolerance the loss that is no regression, as a fraction
 */
public record VersusCheck(Figure figure, double old, double next, Noise noise, double tolerance) {
    /** The figures are looked at after every round, and after each of a few launches. Set by simulation. */
    private static final double CHANCES_IN_ROUNDS = 20;

    private static final double CHANCES_IN_LAUNCHES = 3.5;

    /** What can be checked. */
    public enum Figure {
        THROUGHPUT("throughput", "calls/s", true),
        P50("median latency", "ms", true),
        /** A tail is too noisy to be shown equal in a few minutes, so it can only fail the gate. */
        P99("p99 latency", "ms", false),
        CPU("CPU for each call", "\u00b5s", true);

        private final String words;
        private final String unit;
        private final boolean mustPass;

        Figure(String words, String unit, boolean mustPass) {
            this.words = words;
            this.unit = unit;
            this.mustPass = mustPass;
        }

        public String words() {
            return words;
        }

        public String unit() {
            return unit;
        }

        /** Whether a pass needs a regression in it to be ruled out. */
        public boolean mustPass() {
            return mustPass;
        }
    }

    /** Which side of the tolerance the whole interval lies on. */
    public enum Outcome {
        PASS,
        REGRESSION,
        UNDECIDED;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /** The new figure over the old one. */
    public double ratio() {
        return next / old;
    }

    /** The ratio's 95% lower bound; 0 below three rounds. */
    public double low() {
        return ratio() / Math.exp(margin());
    }

    /** The ratio's 95% upper bound; infinite below three rounds. */
    public double high() {
        return ratio() * Math.exp(margin());
    }

    /** The largest loss that the data allows, as a fraction: of throughput, or as a rise in time. */
    public double maxLoss() {
        return Math.max(0, figure == Figure.THROUGHPUT ? 1 - low() : high() - 1);
    }

    public Outcome outcome() {
        double minLoss = figure == Figure.THROUGHPUT ? 1 - high() : low() - 1;
        return minLoss > tolerance ? Outcome.REGRESSION : maxLoss() <= tolerance ? Outcome.PASS : Outcome.UNDECIDED;
    }

    /** Whether it keeps the gate from passing, without failing it. */
    public boolean isOpen() {
        return figure.mustPass() && outcome() == Outcome.UNDECIDED;
    }

    /** The same figures, as they would be known after more rounds on the same processes. */
    VersusCheck after(int moreRounds) {
        return new VersusCheck(figure, old, next, noise.after(moreRounds, 0), tolerance);
    }

    /**
     * Compares two series.
     *
     * @param fresh whether the processes can be started again. If so, the first pair alone decides only a gap that two
     *     JVMs with twice the usual difference could not explain.
     */
    static VersusCheck of(Figure figure, Series old, Series next, double tolerance, boolean fresh) {
        double jvms = 2 * Jvms.VARIANCE * (fresh && old.launches().length < 2 ? 4 : 1);
        boolean weighted = figure == Figure.THROUGHPUT;
        return new VersusCheck(
                figure, old.figure(), next.figure(), new Differences(old, next).noise(jvms, 0, 0, weighted), tolerance);
    }

    private double margin() {
        return noise.margin(CHANCES_IN_ROUNDS, CHANCES_IN_LAUNCHES);
    }
}
