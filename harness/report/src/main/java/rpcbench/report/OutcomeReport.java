package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.Outcomes;
import rpcbench.analysis.Percentiles;
import rpcbench.core.Units;

/** The replies by their outcome, and a sample of each kind of failure. */
public final class OutcomeReport implements StudyReport {
    private final List<Map.Entry<String, Outcomes>> cells;

    private record Row<T>(String cell, String name, T figures) {}

    public OutcomeReport(Analysis analysis) {
        cells = analysis.cells().stream()
                .map(cell -> Map.entry(cell.label(), cell.total().answers()))
                .toList();
    }

    /** For a lone load, which has no cells to tell apart. */
    public OutcomeReport(Outcomes outcomes) {
        cells = List.of(Map.entry("", outcomes));
    }

    @Override
    public List<Section> sections() {
        return tables().map(Section::of).toList();
    }

    /** Only those that have rows. */
    public Stream<Table> tables() {
        List<Row<Outcomes.Outcome>> outcomes = rows(Outcomes::outcomes);
        List<Row<String>> samples = rows(Outcomes::failureSamples);
        Table counts = Table.of(
                "Outcomes",
                "Latency is in milliseconds, and here includes the replies that failed.",
                outcomes,
                List.of(
                        text("cell", Row::cell),
                        text("outcome", Row::name),
                        number("ok", row -> Units.count(row.figures().requests().ok())),
                        number(
                                "failed",
                                row -> Units.count(row.figures().requests().failed())),
                        number("p50", row -> latency(row.figures(), Percentiles::p50)),
                        number("p99", row -> latency(row.figures(), Percentiles::p99))));
        Table failures = Table.of(
                "Failure samples",
                "",
                samples,
                List.of(text("cell", Row::cell), text("failure", Row::name), text("sample", Row::figures)));
        return Stream.concat(
                Stream.of(counts).filter(any -> !outcomes.isEmpty()),
                Stream.of(failures).filter(any -> !samples.isEmpty()));
    }

    private <T> List<Row<T>> rows(Function<Outcomes, Map<String, T>> part) {
        return cells.stream()
                .flatMap(cell -> part.apply(cell.getValue()).entrySet().stream()
                        .map(each -> new Row<>(cell.getKey(), each.getKey(), each.getValue())))
                .toList();
    }

    private static String latency(Outcomes.Outcome outcome, Function<Percentiles, @Nullable Double> figure) {
        Percentiles millis = outcome.latencyMs();
        return millis == null ? "" : Text.figure(figure.apply(millis));
    }
}
