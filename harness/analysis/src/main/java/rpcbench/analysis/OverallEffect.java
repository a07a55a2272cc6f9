package rpcbench.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.decide.Metric;
import rpcbench.analysis.decide.Rivals;
import rpcbench.core.settings.Key;

/**
 * What one value of the plan's {@code compare} setting gains over another, across all the conditions that have both.
 *
 * @param metric {@code throughput} or {@code p99}
 * @param ratio how many times better it is: the geometric mean over the conditions
 * @param interval the geometric mean of their intervals, since they may share their JVMs and so their errors
 * @param ahead in how many conditions the better value is shown to be better
 * @param behind in how many it is shown to be worse
 */
public record OverallEffect(
        String setting,
        String better,
        String worse,
        String metric,
        double ratio,
        @Nullable Interval interval,
        int ahead,
        int behind,
        List<Row> conditions) {
    /**
     * The best cell of each value in one condition.
     *
     * @param verdict {@code a} where the value that is better overall wins
     */
    public record Row(
            String condition,
            int better,
            int worse,
            double ratio,
            @Nullable Interval interval,
            String verdict) {}

    /** Of the values that are recommended somewhere, the best overall, or the simplest that ties with it, against each of the others. */
    static List<OverallEffect> of(Analysis analysis) {
        List<Key<?>> keys = Rivals.comparedKeys(analysis.run().header().plan());
        List<OverallEffect> effects = new ArrayList<>();
        for (Metric metric : keys.isEmpty() ? List.<Metric>of() : List.of(Metric.values())) {
            List<Question> questions = analysis.questions().stream()
                    .filter(question -> question.recommendation() != null)
                    .filter(question -> question.byLatency() == (metric == Metric.P99))
                    .toList();
            List<String> values = questions.stream()
                    .flatMap(question -> question.ranked().stream())
                    .map(cell -> value(cell, keys))
                    .distinct()
                    .toList();
            Function<String, List<OverallEffect>> effectsOf =
                    better -> against(analysis, questions, keys, better, values, metric);
            questions.stream()
                    .map(question -> value(question.leader(), keys))
                    .distinct()
                    .map(effectsOf)
                    .max(Comparator.comparingDouble(all ->
                            all.stream().mapToDouble(OverallEffect::ratio).min().orElse(0)))
                    .filter(best -> !best.isEmpty())
                    .map(best -> effectsOf.apply(value(simplestOfTie(analysis, best), keys)))
                    .ifPresent(effects::addAll);
        }
        return List.copyOf(effects);
    }

    /** Whether the two values measured the same, to within the plan's tolerance, and no condition tells them apart. */
    public boolean isTie(Analysis analysis) {
        double within = analysis.run().header().plan().decision().within();
        return ahead == 0
                && behind == 0
                && conditions.stream().allMatch(row -> Math.abs(row.ratio() - 1) <= within)
                && analysis.recommendations().stream()
                        .allMatch(each -> each.maxLoss() != null && each.maxLoss() <= 2 * within);
    }

    private static CellResult simplestOfTie(Analysis analysis, List<OverallEffect> ofBest) {
        Stream<Integer> tied = ofBest.stream()
                .filter(effect -> effect.isTie(analysis))
                .map(effect -> effect.conditions().get(0).worse());
        return Simplicity.among(Stream.concat(
                                Stream.of(ofBest.get(0).conditions().get(0).better()), tied)
                        .map(analysis.cells()::get)
                        .toList())
                .cell();
    }

    private static List<OverallEffect> against(
            Analysis analysis,
            List<Question> questions,
            List<Key<?>> keys,
            String better,
            List<String> values,
            Metric metric) {
        List<OverallEffect> effects = new ArrayList<>();
        for (String worse : values) {
            List<Row> rows = questions.stream()
                    .map(question -> worse.equals(better) ? null : row(analysis, question, keys, better, worse))
                    .filter(Objects::nonNull)
                    .toList();
            if (!rows.isEmpty()) {
                List<Interval> intervals = rows.stream()
                        .map(Row::interval)
                        .filter(Objects::nonNull)
                        .toList();
                effects.add(new OverallEffect(
                        keys.stream().map(Key::name).collect(Collectors.joining(" and ")),
                        better,
                        worse,
                        metric.toString(),
                        mean(rows, Row::ratio),
                        intervals.size() < rows.size()
                                ? null
                                : new Interval(mean(intervals, Interval::low), mean(intervals, Interval::high)),
                        count(rows, "a"),
                        count(rows, "b"),
                        rows));
            }
        }
        return effects;
    }

    private static @Nullable Row row(
            Analysis analysis, Question question, List<Key<?>> keys, String better, String worse) {
        CellResult first = best(question, keys, better);
        CellResult second = best(question, keys, worse);
        if (first == null || second == null) {
            return null;
        }
        Ratio ratio = question.rankingRatio(analysis.between(first, second));
        // A lower p99 is better, so there the other cell's figure goes on top.
        Ratio gain = question.byLatency() ? ratio.inverse() : ratio;
        Double times = gain.ratio();
        return times == null
                ? null
                : new Row(question.label(), first.index(), second.index(), times, gain.interval(), ratio.winner());
    }

    private static @Nullable CellResult best(Question question, List<Key<?>> keys, String value) {
        return question.ranked().stream()
                .filter(cell -> cell.isMeasured() && value(cell, keys).equals(value))
                .findFirst()
                .orElse(null);
    }

    private static String value(CellResult cell, List<Key<?>> keys) {
        return keys.stream().map(cell.settings()::text).collect(Collectors.joining(" "));
    }

    private static <T> double mean(List<T> items, ToDoubleFunction<T> figure) {
        return StatUtils.geometricMean(items.stream().mapToDouble(figure).toArray());
    }

    private static int count(List<Row> rows, String winner) {
        return (int) rows.stream().filter(row -> row.verdict().equals(winner)).count();
    }
}
