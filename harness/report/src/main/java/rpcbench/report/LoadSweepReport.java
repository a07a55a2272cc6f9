package rpcbench.report;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.ProvenLead;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.model.plan.CellLabels;

/** Cells that differ only in how much load they get: where more load stops adding throughput. */
public final class LoadSweepReport implements StudyReport {
    private static final List<Key<?>> SWEPT = List.of(Keys.RATE, Keys.CONCURRENCY, Keys.CONSUMERS, Keys.PIPELINE);

    /** A step has reached the peak when the peak is at most this many times as high. */
    private static final double NO_GAIN = 1.1;

    /** In a run that chooses between rivals, two loads are only two conditions. */
    private static final int STEPS_BESIDE_A_CHOICE = 3;

    private final Analysis analysis;
    private final List<Sweep> sweeps;
    private final boolean mayOpenReport;

    /** @param steps in the order of rising load */
    private record Sweep(String label, Key<?> key, List<CellResult> steps) {
        double peak() {
            return steps.stream()
                    .mapToDouble(cell -> cell.total().throughput())
                    .max()
                    .orElseThrow();
        }

        CellResult firstAtPeak() {
            return steps.stream()
                    .filter(cell -> NO_GAIN * cell.total().throughput() >= peak())
                    .findFirst()
                    .orElseThrow();
        }

        String load(CellResult step) {
            return key.name() + "=" + step.settings().text(key);
        }
    }

    public LoadSweepReport(Analysis analysis, boolean mayOpenReport) {
        this.mayOpenReport = mayOpenReport;
        this.analysis = analysis;
        sweeps = SWEPT.stream()
                .flatMap(this::sweepsOf)
                .sorted(Comparator.comparingDouble(sweep -> -sweep.peak()))
                .toList();
    }

    /** Only a run that consists of one sweep asks this question. */
    @Override
    public List<Headline> headlines() {
        if (sweeps.size() != 1 || !mayOpenReport) {
            return List.of();
        }
        Sweep sweep = sweeps.get(0);
        CellResult level = sweep.firstAtPeak();
        CellResult last = sweep.steps().get(sweep.steps().size() - 1);
        boolean rising = level.index() == last.index();
        return List.of(new Headline(
                "How far does raising " + sweep.key().name() + " raise throughput?",
                (rising ? "It was still rising at %s, with %s." : "It levels off at %s, with %s.")
                        .formatted(sweep.load(level), Text.rate(level)),
                List.of(
                        rising
                                ? "Add a higher value to the plan to see where it levels off."
                                : "More load added less than 10%%, while p99 went from %s ms there to %s ms at %s."
                                        .formatted(
                                                Text.latency(level.total(), Percentiles::p99),
                                                Text.latency(last.total(), Percentiles::p99),
                                                sweep.load(last)),
                        doubt(sweep, level),
                        Answer.limit(last))));
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(
                Table.of(
                        "Rising load",
                        "Throughput levels off at the lightest load that comes within 10% of the highest throughput.",
                        sweeps,
                        List.of(
                                text("setup", Sweep::label),
                                text(
                                        "levels off at",
                                        sweep -> sweep.firstAtPeak().index()
                                                        == sweep.steps()
                                                                .get(sweep.steps()
                                                                                .size()
                                                                        - 1)
                                                                .index()
                                                ? "still rising at " + sweep.load(sweep.firstAtPeak())
                                                : sweep.load(sweep.firstAtPeak())),
                                number(
                                        "calls/s",
                                        sweep -> Units.figure(
                                                sweep.firstAtPeak().total().throughput())),
                                number(
                                        "p99 ms",
                                        sweep ->
                                                Text.latency(sweep.firstAtPeak().total(), Percentiles::p99)))),
                new Chart.Lines(
                        "Throughput against latency",
                        "Each line follows one setup as its load rises. Where it turns upward, more load only adds latency.",
                        Chart.Axis.linear("calls/s"),
                        Chart.Axis.logarithmic("p99 ms"),
                        sweeps.stream().map(LoadSweepReport::line).toList())));
    }

    /** Warns when the step below may be as good, for all that the trials show. */
    private String doubt(Sweep sweep, CellResult level) {
        int position = sweep.steps().indexOf(level);
        if (position == 0) {
            return "";
        }
        CellResult below = sweep.steps().get(position - 1);
        return "At %s it carried %s.".formatted(sweep.load(below), Text.rate(below))
                + (ProvenLead.exists(analysis, level, below, false)
                        ? ""
                        : " The trials are too few or too noisy to be sure of that gap; more rounds would tell.");
    }

    private Stream<Sweep> sweepsOf(Key<?> key) {
        CellLabels labels = new CellLabels(analysis.run().header().plan().cells());
        return analysis.cells().stream()
                .filter(cell -> cell.total().latencyMs() != null
                        && cell.total().latencyMs().p99() > 0
                        && cell.settings().asJson().get(key.name()) instanceof Number)
                .sorted(Comparator.comparingDouble(
                        cell -> Double.parseDouble(cell.settings().text(key))))
                .collect(Collectors.groupingBy(
                        cell -> cell.settings().only(other -> !other.equals(key)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .entrySet()
                .stream()
                .filter(group -> group.getValue().stream()
                                .map(cell -> cell.settings().text(key))
                                .distinct()
                                .count()
                        >= (mayOpenReport ? 2 : STEPS_BESIDE_A_CHOICE))
                .map(group -> new Sweep(labels.of(group.getKey()), key, group.getValue()));
    }

    private static Chart.Line line(Sweep sweep) {
        return new Chart.Line(
                sweep.label(),
                sweep.steps().stream()
                        .map(cell -> new Chart.Point(
                                cell.total().throughput(),
                                requireNonNull(cell.total().latencyMs()).p99(),
                                sweep.load(cell),
                                Chart.Marker.DOT))
                        .toList());
    }
}
