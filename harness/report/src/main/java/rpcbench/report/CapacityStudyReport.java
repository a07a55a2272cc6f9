package rpcbench.report;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.sizing.Capacity;
import rpcbench.model.CapacityGoal;

/** A capacity search in a run's report. */
final class CapacityStudyReport implements StudyReport {
    private final Analysis analysis;
    private final CapacityReport report;

    private CapacityStudyReport(Analysis analysis) {
        this.analysis = analysis;
        report = new CapacityReport(analysis);
    }

    static StudyReport of(Analysis analysis) {
        return analysis.capacities().isEmpty() ? List::of : new CapacityStudyReport(analysis);
    }

    @Override
    public List<Headline> headlines() {
        List<String> answer = report.answer();
        List<String> opening = List.of(answer.get(0).split("(?<=\\.) (?=[A-Z])", 2));
        return List.of(new Headline(
                "How much load can it carry?",
                opening.get(0),
                Stream.concat(opening.stream().skip(1), answer.stream().skip(1)).toList(),
                List.of(),
                report.snippets()));
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(
                report.table(),
                new Chart.Lines(
                        "Latency against load",
                        "A hollow point missed the objective, and a diamond is the confirmed rate. Under overload, latency grows with the length of a step.",
                        Chart.Axis.linear("requests/s offered"),
                        Chart.Axis.logarithmic(report.latencyName()),
                        analysis.capacities().stream()
                                .sorted(Comparator.comparingDouble(cell -> -cell.rate()))
                                .map(this::line)
                                .toList(),
                        report.latencyTerm()
                                .map(term -> new Chart.Threshold("objective", term.bound()))
                                .orElse(null))));
    }

    @Override
    public List<Table> details() {
        return List.of(report.steps());
    }

    @Override
    public boolean replacesRanking() {
        return true;
    }

    /** What limits a capacity shows in the steps above it, and not in the step whose figures the cell has. */
    @Override
    public List<Finding> findings(CellResult cell, List<Finding> found) {
        return Stream.concat(
                        analysis.capacities().get(cell.index()).limits().stream(),
                        found.stream().filter(finding -> finding.id().kind() != FindingId.Kind.LIMIT))
                .toList();
    }

    private Chart.Line line(Capacity cell) {
        return new Chart.Line(
                analysis.cells().get(cell.cell()).label(),
                report.found(cell).steps().stream()
                        .filter(step -> step.rate() != null && step.latencyMs() != null)
                        .map(step -> new Chart.Point(
                                requireNonNull(step.rate()), requireNonNull(step.latencyMs()), "", marker(step)))
                        .sorted(Comparator.comparingDouble(Chart.Point::x))
                        .toList());
    }

    private static Chart.Marker marker(CapacityReport.Step step) {
        if (!Boolean.TRUE.equals(step.met())) {
            return Chart.Marker.HOLLOW;
        }
        return step.phase() == CapacityGoal.Phase.CONFIRM ? Chart.Marker.DIAMOND : Chart.Marker.DOT;
    }
}
