package rpcbench.report;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.Percentiles;
import rpcbench.core.Units;

/** The tables of cells that have several consumers or several providers. */
public final class HostsReport implements StudyReport {
    private final Analysis analysis;
    private final List<CellResult> cells;

    public HostsReport(Analysis analysis) {
        this.analysis = analysis;
        cells = analysis.cells();
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(consumers()), Section.of(providers()));
    }

    private Table consumers() {
        record Row(CellResult cell, CellResult.@Nullable Part part, Measurement figures) {}
        List<Row> rows = cells.stream()
                .filter(cell -> cell.consumers().size() > 1
                        || cell.consumers().stream().anyMatch(part -> part.roundTripMs() != null))
                .flatMap(cell -> Stream.concat(
                        Stream.of(new Row(cell, null, cell.total())),
                        cell.consumers().stream().map(part -> new Row(cell, part, part.measurement()))))
                .toList();
        return Table.of(
                "Consumer hosts",
                rows.stream()
                                .anyMatch(row -> !row.cell()
                                        .evidence()
                                        .traffic()
                                        .stated()
                                        .isEmpty())
                        ? "Percentiles of separate results cannot be merged, so the total has none."
                        : "The total's percentiles come from all the hosts' samples together.",
                rows,
                List.of(
                        text("cell", row -> row.cell().label()),
                        text(
                                "host",
                                row -> row.part() == null ? "total" : row.part().host()),
                        number("calls/s", row -> Units.figure(row.figures().throughput())),
                        number("p50", row -> Text.latency(row.figures(), Percentiles::p50)),
                        number("p99", row -> Text.latency(row.figures(), Percentiles::p99)),
                        number("failed", row -> Text.failures(row.figures())),
                        number(
                                "round trip ms",
                                row -> row.part() == null
                                        ? ""
                                        : Text.figure(row.part().roundTripMs())),
                        text(
                                "provider saturated",
                                row -> row.part() != null || !row.cell().hasProvider()
                                        ? ""
                                        : row.cell().providerIsSaturated() ? "yes" : "no")));
    }

    private Table providers() {
        return Table.of(
                "Providers",
                "Scaling efficiency is the throughput divided by that of as many single providers under the same load. It needs a cell with providers: 1.",
                cells.stream().filter(cell -> cell.provider().shares() != null).toList(),
                List.of(
                        text("cell", CellResult::label),
                        text(
                                "shares",
                                cell -> requireNonNull(cell.provider().shares()).stream()
                                        .map(Units::percent)
                                        .collect(Collectors.joining(", "))),
                        number(
                                "scaling efficiency",
                                cell -> analysis.scalingEfficiency(cell).stream()
                                        .mapToObj(Units::percent)
                                        .findFirst()
                                        .orElse(""))));
    }
}
