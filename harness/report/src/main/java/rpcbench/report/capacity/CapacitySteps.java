package rpcbench.report.capacity;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rpcbench.analysis.capacity.Capacity;
import rpcbench.analysis.capacity.CapacityAnalysis;
import rpcbench.core.Units;
import rpcbench.report.Chart;
import rpcbench.report.Table;
import rpcbench.report.Text;

/** Every step of a search, as a table and as a chart. */
record CapacitySteps(CapacityAnalysis search) {

    Table table() {
        List<Map.Entry<Capacity, CapacityJson.Step>> rows = search.ranked().stream()
                .flatMap(cell -> stepsOf(cell).map(step -> Map.entry(cell, step)))
                .toList();
        return Table.of(
                "Steps",
                "In the order that they were taken. A probe is a closed loop.",
                rows,
                List.of(
                        text("cell", row -> search.ranked().size() == 1 ? "" : search.label(row.getKey())),
                        text("step", row -> row.getValue().phase().toString()),
                        number("rate", row -> Text.figure(row.getValue().rate())),
                        number("connections", row -> Units.count(row.getValue().connections())),
                        number("seconds", row -> Units.figure(row.getValue().seconds())),
                        number("calls/s", row -> Units.figure(row.getValue().throughput())),
                        number(latencyName(), row -> Text.figure(row.getValue().latencyMs())),
                        number(
                                "failed",
                                row -> Units.count(row.getValue().requests().failed())),
                        text(
                                "objective",
                                row -> Boolean.TRUE.equals(row.getValue().met())
                                        ? "met"
                                        : String.join(", ", row.getValue().missed()))));
    }

    Chart chart() {
        return new Chart.Lines(
                "Latency against load",
                "A hollow point missed the objective, and a diamond is the confirmed rate. Under overload, latency grows with the length of a step.",
                Chart.Axis.linear("requests/s offered"),
                Chart.Axis.logarithmic(latencyName()),
                search.ranked().stream().map(this::line).toList(),
                search.goal()
                        .objective()
                        .firstLatency()
                        .map(term -> new Chart.Threshold("objective", term.bound()))
                        .orElse(null));
    }

    private Chart.Line line(Capacity cell) {
        return new Chart.Line(
                search.label(cell),
                stepsOf(cell)
                        .filter(step -> step.rate() != null && step.latencyMs() != null)
                        .map(step -> new Chart.Point(
                                requireNonNull(step.rate()), requireNonNull(step.latencyMs()), "", marker(cell, step)))
                        .sorted(Comparator.comparingDouble(Chart.Point::x))
                        .toList());
    }

    private Stream<CapacityJson.Step> stepsOf(Capacity cell) {
        CapacityJson json = new CapacityJson(search);
        return cell.steps().stream().map(step -> json.step(cell, step));
    }

    private String latencyName() {
        return search.goal()
                        .objective()
                        .firstLatency()
                        .map(term -> term.text().replaceFirst("<.*", ""))
                        .orElse("p99") + " ms";
    }

    private static Chart.Marker marker(Capacity cell, CapacityJson.Step step) {
        if (!Boolean.TRUE.equals(step.met())) {
            return Chart.Marker.HOLLOW;
        }
        Capacity.Step found = cell.found();
        return found != null && step.phase() == found.result().step().phase() ? Chart.Marker.DIAMOND : Chart.Marker.DOT;
    }
}
