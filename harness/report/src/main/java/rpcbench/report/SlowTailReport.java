package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.Comparator;
import java.util.List;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.studies.SlowTail;
import rpcbench.analysis.studies.Study;
import rpcbench.core.Units;

/** How many other calls a slow call delays. */
final class SlowTailReport implements StudyReport {
    private final List<CellStudy<SlowTail>> rows;

    SlowTailReport(Analysis analysis) {
        rows = CellStudy.of(analysis, Study.SLOW_TAIL);
    }

    @Override
    public List<Headline> headlines() {
        if (rows.isEmpty()) {
            return List.of();
        }
        List<String> unaffected = rows.stream()
                .filter(row -> delayed(row) == 0)
                .map(CellStudy::label)
                .toList();
        List<CellStudy<SlowTail>> affected = rows.stream()
                .filter(row -> delayed(row) > 0)
                .sorted(Comparator.comparingLong(row -> -delayed(row)))
                .toList();
        String question = "Does one slow call hold up the others?";
        if (affected.isEmpty()) {
            return List.of(new Headline(question, "No. Only the slow calls themselves were delayed.", List.of()));
        }
        return List.of(new Headline(
                question,
                "Yes, in %s: each slow call held up as many as %s."
                        .formatted(
                                Text.share(affected.size(), rows.size(), "cell"),
                                Units.plural(delayed(affected.get(0)), "other")),
                List.of(
                        unaffected.isEmpty()
                                ? ""
                                : "To avoid that, use " + Text.anyOf(unaffected) + ". There it held up none.",
                        "Calls held up by each slow one: "
                                + Text.allOf(affected.stream()
                                        .map(row -> delayed(row) + " with " + row.label())
                                        .toList())
                                + ".")));
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(
                Table.of(
                        "Slow calls",
                        "A call counts as delayed if it failed or took longer than the threshold. Without a rate, callers wait and send less, which hides most of the delay.",
                        rows,
                        List.of(
                                text("cell", CellStudy::label),
                                number(
                                        "slow",
                                        row -> Units.formatShare(row.study().planted())),
                                number(
                                        "delayed",
                                        row -> Units.figure(100 * row.study().delayed()) + "%"),
                                number(
                                        "threshold ms",
                                        row -> Units.figure(row.study().thresholdMs())),
                                number("held up by each slow call", row -> Units.count(delayed(row))))),
                new Chart.Bars(
                        "Calls held up by each slow one",
                        "",
                        "calls",
                        List.of("held up"),
                        rows.stream()
                                .map(row -> new Chart.Bar(row.label(), List.of((double) delayed(row))))
                                .toList())));
    }

    private static long delayed(CellStudy<SlowTail> row) {
        return Math.round(row.study().heldUpBySlowCall());
    }
}
