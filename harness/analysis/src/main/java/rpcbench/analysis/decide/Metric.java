package rpcbench.analysis.decide;

import rpcbench.core.Words;

/** The figure that ranks cells. The statistics work on scores: logarithms, signed so that higher is better. */
public enum Metric {
    THROUGHPUT,
    P99;

    public double score(double figure) {
        return this == THROUGHPUT ? Math.log(figure) : -Math.log(figure);
    }

    /** What a cell loses when its score is this far behind: the share of throughput, or the rise in latency. */
    public double loss(double gap) {
        return this == THROUGHPUT ? -Math.expm1(-gap) : Math.expm1(gap);
    }

    /** The inverse of {@link #loss}. */
    public double gap(double loss) {
        return this == THROUGHPUT ? -Math.log1p(-loss) : Math.log1p(loss);
    }

    @Override
    public String toString() {
        return Words.of(this);
    }
}
