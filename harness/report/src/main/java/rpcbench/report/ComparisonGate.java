package rpcbench.report;

import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.RunComparison;
import rpcbench.core.Units;

/** The gate of {@code compare}: one check for each cell that both runs have. */
public final class ComparisonGate {
    private ComparisonGate() {}

    /** With {@code failsPastLimit}, an undecided cell fails if its measured loss is itself past the limit. */
    public static Gate of(RunComparison runs, boolean failsPastLimit) {
        List<Gate.Case> cases =
                new ArrayList<>(runs.pairs().stream().map(ComparisonGate::check).toList());
        String limit = Units.formatShare(runs.tolerance());
        String headline = headline(runs, cases, limit);
        List<String> notes = new ArrayList<>(cases.stream()
                .filter(each -> each.result() != Gate.Result.PASSED)
                .map(each -> each.name() + ": " + each.reason())
                .toList());
        runs.warnings().forEach(warning -> notes.add("warning: " + warning));
        Map<String, List<String>> unmatched = new TreeMap<>(
                Map.of("only in the base run", runs.onlyInBase(), "only in the new run", runs.onlyInNew()));
        unmatched.forEach((where, labels) -> labels.forEach(label -> {
            notes.add(where + ": " + label);
            cases.add(new Gate.Case(label, Gate.Result.SKIPPED, where));
        }));
        if (runs.pairs().isEmpty()) {
            cases.add(new Gate.Case("cells in both runs", Gate.Result.FAILED, "nothing was compared"));
        }
        for (int index = 0; failsPastLimit && index < runs.pairs().size(); index++) {
            Gate.Case own = cases.get(index);
            if (own.result() == Gate.Result.UNDECIDED
                    && runs.pairs().get(index).undecided().stream().anyMatch(MetricChange::isPastTolerance)) {
                cases.set(index, new Gate.Case(own.name(), Gate.Result.FAILED, "undecided: " + own.reason()));
                notes.add(own.name() + " fails, because its measured loss is itself past " + limit + ".");
            }
        }
        return new Gate("compare", headline, table(runs, limit), notes, cases);
    }

    private static String headline(RunComparison runs, List<Gate.Case> cases, String limit) {
        String cells = Units.plural(cases.size(), "cell");
        long failed = Gate.count(cases, Gate.Result.FAILED);
        long undecided = Gate.count(cases, Gate.Result.UNDECIDED);
        if (cases.isEmpty()) {
            return "No cell is in both runs.";
        } else if (failed > 0) {
            return "%s of %s got worse.".formatted(failed, cells);
        } else if (undecided == 0) {
            return "The data shows no regression of over %s in %s.".formatted(limit, cells);
        }
        return "In %s of %s the result is undecided: the data neither shows a regression of over %s nor rules one out. %s"
                .formatted(undecided, cells, limit, advice(runs));
    }

    /** More samples cannot narrow the part of an interval that allows for drift. */
    private static String advice(RunComparison runs) {
        List<MetricChange> undecided =
                runs.pairs().stream().flatMap(pair -> pair.undecided().stream()).toList();
        if (undecided.isEmpty() || undecided.stream().anyMatch(change -> change.interval() == null)) {
            return "A verdict needs 3 samples with replies on each side.";
        }
        return undecided.stream().anyMatch(MetricChange::isBeyondRounds)
                ? "A machine's speed drifts too much between two runs for more samples to settle it. Measure both versions in one run with rpcbench versus, or raise --max-regression."
                : "More " + runs.sampleUnit() + "s on both sides would narrow the intervals.";
    }

    private static Gate.Case check(RunComparison.Pair pair) {
        String failure = Stream.concat(
                        pair.regressions().stream().map(ChangeText::describe),
                        Stream.ofNullable(pair.newFailures()).map(text -> "new failures: " + text))
                .collect(Collectors.joining("; "));
        if (!failure.isEmpty()) {
            return new Gate.Case(pair.label(), Gate.Result.FAILED, failure);
        } else if (!pair.hasInterval()) {
            return new Gate.Case(pair.label(), Gate.Result.UNDECIDED, "too few samples for an interval");
        }
        String undecided = pair.undecided().stream().map(ChangeText::describe).collect(Collectors.joining("; "));
        return new Gate.Case(pair.label(), undecided.isEmpty() ? Gate.Result.PASSED : Gate.Result.UNDECIDED, undecided);
    }

    private static Table table(RunComparison runs, String limit) {
        record Row(String cell, MetricChange change) {}
        List<Row> rows = runs.pairs().stream()
                .flatMap(pair -> pair.changes().stream()
                        .map(change -> new Row(pair.changes().indexOf(change) == 0 ? pair.label() : "", change)))
                .toList();
        Table.Column<Row> cell = text("cell", Row::cell);
        Table.Column<Row> verdict = text("verdict", row -> word(row.change()));
        return Table.of(
                "Changes",
                "A regression is a loss whose whole 95% interval lies past " + limit
                        + ". Intervals allow for drift between runs. Closed-loop latency does not gate.",
                rows,
                Stream.of(Stream.of(cell), ChangeText.<Row>columns("base", Row::change), Stream.of(verdict))
                        .flatMap(columns -> columns)
                        .toList());
    }

    private static String word(MetricChange change) {
        return change.weight() == MetricChange.Weight.INFORMATIVE
                ? ""
                : switch (change.outcome()) {
                    case BETTER -> "improvement";
                    case GOOD_ENOUGH -> "within-limit";
                    case WORSE -> "regression";
                    case DIFFERENT, UNDECIDED -> "undecided";
                };
    }
}
