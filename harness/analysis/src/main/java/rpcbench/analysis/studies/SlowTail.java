package rpcbench.analysis.studies;

import org.HdrHistogram.Histogram;
import org.hipparchus.util.Precision;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Workload;

/**
 * How far a workload's slow calls spread.
 *
 * @param planted the share of calls that were slow by themselves
 * @param delayed the share that failed, or took longer than {@code thresholdMs}
 * @param heldUpBySlowCall how many other calls each slow one delayed
 */
public record SlowTail(double planted, double thresholdMs, double delayed, double heldUpBySlowCall) {
    /** A call counts as delayed once it has lost this much of what a slow call does. */
    private static final double NOTICEABLE = 0.2;

    static @Nullable SlowTail of(Evidence cell) {
        Workload workload = cell.settings().get(Keys.WORKLOAD);
        Histogram latency = cell.latency();
        // wrk adds made-up samples for the requests that a slow reply kept it from sending, and they would count as
        // delayed calls.
        if (!workload.hasTail()
                || cell.settings().get(Keys.DRIVER) == Choices.DriverKind.WRK
                || latency.getTotalCount() == 0) {
            return null;
        }
        double threshold = workload.sleep().toNanos()
                + NOTICEABLE * workload.slowSleep().minus(workload.sleep()).toNanos();
        double delayed = 1
                - (1 - cell.traffic().requests().failedShare())
                        * latency.getPercentileAtOrBelowValue((long) threshold)
                        / 100;
        double heldUp = Precision.round(delayed / workload.slowShare() - 1, 2);
        return new SlowTail(workload.slowShare(), threshold / 1e6, delayed, Math.max(0, heldUp));
    }
}
