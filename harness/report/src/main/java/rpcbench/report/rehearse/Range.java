package rpcbench.report.rehearse;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import rpcbench.core.Units;
import rpcbench.report.Text;

/** A figure that varies from one start or stop to the next. */
record Range(double mean, double min, double max) {
    /** There must be at least one item. */
    static <T> Range of(List<T> items, ToDoubleFunction<T> figure) {
        DoubleSummaryStatistics all = items.stream().mapToDouble(figure).summaryStatistics();
        return new Range(all.getAverage(), all.getMin(), all.getMax());
    }

    /** Rounded up, so that one lost call in three stops is not 0. */
    long count() {
        return (long) Math.ceil(mean - 1e-9);
    }

    /** Such as "12 calls (9 to 15)". */
    String calls() {
        return Units.plural(count(), "call") + between(Text.whole(min), Text.whole(max));
    }

    /** Such as "6.1 s (5.9 to 6.4)". */
    String seconds() {
        return tenths(mean) + " s" + between(tenths(min), tenths(max));
    }

    static String tenths(double seconds) {
        return String.format(Locale.ROOT, seconds < 0.095 ? "%.2f" : "%.1f", seconds);
    }

    static String millis(double delay) {
        return BigDecimal.valueOf(delay).stripTrailingZeros().toPlainString();
    }

    private static String between(String low, String high) {
        return low.equals(high) ? "" : " (" + low + " to " + high + ")";
    }
}
