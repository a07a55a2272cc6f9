package rpcbench.analysis.decide;

import org.hipparchus.special.Beta;
import rpcbench.model.RequestCounts;

/** Whether one side fails more of its requests than another, by an exact test on the two counts. */
public final class FailureCounts {
    /** Small, because a gate looks after every round, and failures come in bursts. Twelve failures against none reach it. */
    private static final double RISK = 0.00025;

    private FailureCounts() {}

    /**
     * True if the share of failures grew by half, or the share of good replies fell by more than the tolerance, and chance does
     * not explain it. The second matters where most requests fail already.
     */
    public static boolean rose(RequestCounts before, RequestCounts after, double tolerance) {
        if (before.total() == 0 || after.total() == 0) {
            return false;
        }
        double shareOfRequests = (double) after.total() / (double) (before.total() + after.total());
        boolean moreFailed = after.failedShare() > 1.5 * before.failedShare()
                && chanceOfAtLeast(after.failed(), before.failed(), shareOfRequests) < RISK;
        boolean fewerSucceeded = 1 - after.failedShare() < (1 - tolerance) * (1 - before.failedShare())
                && chanceOfAtLeast(before.ok(), after.ok(), 1 - shareOfRequests) < RISK;
        return moreFailed || fewerSucceeded;
    }

    /** The binomial chance that a side with this share of the requests gets so many of all the events, if both sides are alike. */
    private static double chanceOfAtLeast(long own, long others, double share) {
        return Beta.regularizedBeta(share, (double) own, others + 1.0);
    }
}
