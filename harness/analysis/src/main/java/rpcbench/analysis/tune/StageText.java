package rpcbench.analysis.tune;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Interval;
import rpcbench.core.Units;
import rpcbench.model.tune.TuneGoal;

/** A stage's result in words, for the progress of a search and for its report. */
public final class StageText {
    private StageText() {}

    /** Such as "+18%" or "4.2x"; empty without a ratio. */
    public static String gain(@Nullable Double ratio) {
        if (ratio == null) {
            return "";
        }
        return ratio >= 2
                ? Units.figure(ratio) + "x"
                : String.format(Locale.ROOT, "%+d%%", Math.round(100 * (ratio - 1)));
    }

    /** Empty without an interval. */
    public static String range(@Nullable Interval interval) {
        return interval == null ? "" : gain(interval.low()) + " to " + gain(interval.high());
    }

    /** The outcome in a few words. */
    public static String verdict(StageResult result) {
        return switch (result.outcome()) {
            case PENDING -> "not finished";
            case MEASURED -> "measured";
            case GAIN -> "gains";
            case NO_GAIN -> "does not matter";
            case WORSE -> "is worse";
            case UNDECIDED -> "is undecided";
            case NOT_APPLIED -> "did not take effect";
            case NOT_READ -> "had no effect";
            case DIFFERENT_ANSWERS -> "gives different answers";
            case ANSWERS_UNCLEAR -> "needs a fresh start to compare its answers";
            case FAILED -> "failed";
        };
    }

    /** The change, its outcome, and its gain or the reason, without a full stop. */
    public static String describe(StageResult result) {
        String gain = result.ratio() == null ? "" : " (" + gain(result.ratio()) + ")";
        return TuneGoal.label(result.change()) + " " + verdict(result)
                + (result.reason().isEmpty() ? gain : ": " + result.reason());
    }
}
