package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.List;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.Percentiles;
import rpcbench.core.Units;

/** The figures of each method, where a load mixes several. */
final class MethodMixReport implements StudyReport {
    private final Analysis analysis;

    private record Row(String cell, String method, Measurement figures) {}

    MethodMixReport(Analysis analysis) {
        this.analysis = analysis;
    }

    @Override
    public List<Section> sections() {
        List<Row> rows = analysis.cells().stream()
                .flatMap(cell -> Stream.ofNullable(cell.total().methods())
                        .flatMap(methods -> methods.entrySet().stream())
                        .map(method -> new Row(cell.label(), method.getKey(), method.getValue())))
                .toList();
        return List.of(Section.of(Table.of(
                "Methods",
                "Latency is in milliseconds.",
                rows,
                List.of(
                        text("cell", Row::cell),
                        text("method", Row::method),
                        number("calls/s", row -> Units.figure(row.figures().throughput())),
                        number("p50", row -> Text.latency(row.figures(), Percentiles::p50)),
                        number("p99", row -> Text.latency(row.figures(), Percentiles::p99)),
                        number("ok", row -> Units.count(row.figures().requests().ok())),
                        text("failed", row -> Text.failures(row.figures()))))));
    }
}
