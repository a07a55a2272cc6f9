package rpcbench.analysis;

import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.Units;

/**
 * One figure of cell a over the same figure of cell b, from paired samples.
 *
 * @param ratio the geometric mean of the pairs' ratios
 * @param moreRounds about how many more rounds would decide it; absent if no number would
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
        OptionalInt enough = IntStream.rangeClosed(logs.length + 1, room > 0 ? MOST_SAMPLES : 0)
                .filter(samples -> Statistics.halfWidth(deviation, samples, comparisons) < room)
                .findFirst();
        if (enough.isEmpty()) {
            String note = "they measured within about " + Units.percent(sampling.margin() - 1) + ", a gap that more "
                    + sampling.unit() + "s would not settle";
            return new Ratio(Math.exp(mean), interval, Verdict.UNDECIDED, null, null, note);
        }
        int more = enough.getAsInt() - logs.length;
        return undecided(
                Math.exp(mean),
                interval,
                more,
                sampling,
                "about " + more + " more " + sampling.unit() + (more == 1 ? "" : "s") + " would tell");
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
