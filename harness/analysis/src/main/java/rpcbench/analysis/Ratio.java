package rpcbench.analysis;

import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.Units;

/**
 * One figure of cell a over the same figure of cell b, from paired samples.
 *
 * @param ratio the geometric mean of the pairs' ratios
 * @param moreRounds about how many more rounds would decide it; absent once they are known to be alike
 * @param moreForks the same, where the samples are forks
 * @param note why it is undecided, or what else a reader must know of it
 */
public record Ratio(
        @Nullable Double ratio,
        @Nullable Interval interval,
        Verdict verdict,
        @Nullable Integer moreRounds,
        @Nullable Integer moreForks,
        @Nullable String note) {
    private static final int MOST_SAMPLES = 1000;
    private static final double WORTH_FINDING = 0.05;

    /**
     * @param logs of each pair's ratio
     * @param comparisons how many intervals must hold together
     * @param higher the verdict for a ratio above 1
     */
    static Ratio of(double[] logs, int comparisons, Sampling sampling, Verdict higher) {
        if (logs.length < Statistics.MIN_SAMPLES) {
            Double ratio = logs.length == 0 ? null : Math.exp(StatUtils.mean(logs));
            return undecided(
                    ratio,
                    null,
                    Statistics.MIN_SAMPLES - logs.length,
                    sampling,
                    "fewer than 3 paired " + sampling.unit() + "s");
        }
        double mean = StatUtils.mean(logs);
        double deviation = Statistics.deviation(logs);
        double half = Statistics.halfWidth(deviation, logs.length, comparisons);
        Interval interval = new Interval(Math.exp(mean - half), Math.exp(mean + half));
        double room = Math.abs(mean) - Math.log(sampling.margin());
        if (half < room) {
            Verdict lower = higher == Verdict.A ? Verdict.B : Verdict.A;
            return new Ratio(Math.exp(mean), interval, mean > 0 ? higher : lower, null, null, null);
        }
        // A gap near the margin would take endless rounds, so the count is for the smallest gap worth finding.
        double sought = Math.max(room, Math.log(sampling.margin() + WORTH_FINDING) - Math.log(sampling.margin()));
        if (half < sought) {
            double most = Math.exp(Math.abs(mean) + half) - 1;
            String note = "they differ by at most " + Units.percent(Math.max(0.01, most));
            return new Ratio(Math.exp(mean), interval, Verdict.UNDECIDED, null, null, note);
        }
        int enough = IntStream.range(logs.length + 1, MOST_SAMPLES)
                .filter(samples -> Statistics.halfWidth(deviation, samples, comparisons) < sought)
                .findFirst()
                .orElse(MOST_SAMPLES);
        int more = Math.max(1, enough - logs.length);
        String gain = sought > room ? "show a gap of " + Units.percent(sampling.margin() - 1 + WORTH_FINDING) : "tell";
        String note = (enough == MOST_SAMPLES ? "over " : "about ") + more + " more " + sampling.unit()
                + (more == 1 ? "" : "s") + " would " + gain;
        return undecided(Math.exp(mean), interval, more, sampling, note);
    }

    Ratio with(Verdict changed, String why) {
        return new Ratio(ratio, interval, changed, moreRounds, moreForks, why);
    }

    /** The same comparison, with a and b exchanged. */
    Ratio inverse() {
        return new Ratio(
                ratio == null ? null : 1 / ratio,
                interval == null ? null : new Interval(1 / interval.high(), 1 / interval.low()),
                verdict == Verdict.UNDECIDED ? verdict : verdict == Verdict.A ? Verdict.B : Verdict.A,
                moreRounds,
                moreForks,
                note);
    }

    private static Ratio undecided(
            @Nullable Double ratio, @Nullable Interval interval, int more, Sampling sampling, String note) {
        return new Ratio(
                ratio,
                interval,
                Verdict.UNDECIDED,
                sampling.byFork() ? null : more,
                sampling.byFork() ? more : null,
                note);
    }
}
