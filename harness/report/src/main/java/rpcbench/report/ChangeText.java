package rpcbench.report;

import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import rpcbench.analysis.Interval;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.Units;

/** A figure's change in words and in a table, as {@code compare} and {@code versus} both show it. */
public final class ChangeText {
    private ChangeText() {}

    public static String describe(MetricChange change) {
        return Double.isNaN(change.next())
                ? "the new run has no " + change.figure().words()
                : "%s changed by %s (%s)".formatted(change.figure().words(), percent(change.ratio()), range(change));
    }

    /** The columns from the figure's name to its interval. */
    public static <T> Stream<Table.Column<T>> columns(String base, Function<T, MetricChange> of) {
        return Stream.of(
                Table.text(
                        "figure",
                        of.andThen(change ->
                                change.figure().words() + ", " + change.figure().unit())),
                Table.number(base, of.andThen(change -> Units.figure(change.base()))),
                Table.number(
                        "new", of.andThen(change -> Double.isNaN(change.next()) ? "" : Units.figure(change.next()))),
                Table.number("change", of.andThen(change -> percent(change.ratio()))),
                Table.number("interval", of.andThen(ChangeText::range)));
    }

    private static String range(MetricChange change) {
        Interval interval = change.interval();
        if (interval == null) {
            return "too few samples";
        }
        return Text.isInformative(interval) || change.outcome() != Verdict.Outcome.UNDECIDED
                ? percent(interval.low()) + " to " + percent(interval.high())
                : "too noisy";
    }

    private static String percent(double ratio) {
        return Double.isFinite(ratio) ? String.format(Locale.ROOT, "%+.1f%%", 100 * (ratio - 1)) : "";
    }
}
