package rpcbench.report;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Comparison;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.Question;
import rpcbench.analysis.Ratio;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.Verdict;
import rpcbench.analysis.findings.FindingId;
import rpcbench.model.Role;
import rpcbench.wire.Units;

/** The tables of figures that the terminal, Markdown and the page share. */
final class Tables {
    private static final int MAX_VERDICTS = 300;

    private final Analysis analysis;
    private final List<CellResult> ranked;

    Tables(Analysis analysis) {
        this.analysis = analysis;
        ranked = analysis.contests().stream()
                .flatMap(contest -> contest.ranked().stream())
                .toList();
    }

    /** Load by load, and best first within each. */
    List<CellResult> ranked() {
        return ranked;
    }

    List<Table> highlights() {
        return withFigures(finalists(), hosts(), providers());
    }

    List<Table> details() {
        return withFigures(verdicts(), costs());
    }

    private static List<Table> withFigures(Table... tables) {
        return Stream.of(tables).filter(table -> table.heading().size() > 1).toList();
    }

    Table cells() {
        boolean closed = ranked.stream().anyMatch(cell -> !cell.settings().isOpenLoop());
        return Table.of(
                "Cells",
                "Latency is in milliseconds" + (closed ? "; in a closed loop it understates stalls" : "")
                        + (ranked.stream().anyMatch(CellResult::hasProvider)
                                ? ". CPU is the provider's, where 100% is one core."
                                : "."),
                ranked,
                List.of(
                        text("cell", CellResult::label),
                        number(
                                "calls/s",
                                cell -> cell.isMeasured()
                                        ? Units.figure(cell.total().throughput())
                                        : ""),
                        number("95% interval", cell -> Text.interval(cell.throughputInterval())),
                        number("p50", cell -> Text.latency(cell.total(), Percentiles::p50)),
                        number("p95", cell -> Text.latency(cell.total(), Percentiles::p95)),
                        number("p99", cell -> Text.latency(cell.total(), Percentiles::p99)),
                        number("max", cell -> Text.latency(cell.total(), Percentiles::max)),
                        number(
                                "CPU",
                                cell -> Optional.ofNullable(cell.provider().cpuPercent())
                                        .map(cpu -> Math.round(cpu) + "%")
                                        .orElse("")),
                        text("failed", cell -> cell.isMeasured() ? Text.failures(cell.total()) : ""),
                        text("OOM", cell -> cell.has(FindingId.OOM) ? "yes" : cell.hasProvider() ? "no" : ""),
                        text(
                                "status",
                                cell -> ranked.stream().allMatch(each -> each.status() == CellResult.Status.OK)
                                        ? ""
                                        : cell.status().toString()),
                        text("findings", Tables::findings)));
    }

    private static String findings(CellResult cell) {
        boolean unexplained = cell.isMeasured()
                && !cell.evidence().run().header().isImported()
                && cell.evidence().run().header().search() == null
                && cell.findings(FindingId.Kind.LIMIT).isEmpty()
                && cell.findings(FindingId.Kind.FAULT).isEmpty();
        return Stream.of(
                        unexplained ? "no limit found" : "",
                        Text.ids(cell.total().findings()))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    /** Only where some model was tried with several settings, and something ran without failures. */
    Table finalists() {
        List<Map.Entry<Question, CellResult>> best = analysis.contests().stream()
                .filter(contest -> contest.leader().isClean()
                        && contest.finalists().size()
                                < contest.ranked().stream()
                                        .filter(CellResult::isMeasured)
                                        .count())
                .flatMap(contest -> contest.finalists().stream().map(cell -> Map.entry(contest, cell)))
                .toList();
        Function<Map.Entry<Question, CellResult>, Optional<Ratio>> lead = row -> Optional.of(row.getValue())
                .filter(cell -> cell.index() != row.getKey().leader().index())
                .map(cell -> row.getKey()
                        .rankingRatio(analysis.between(cell, row.getKey().leader())));
        return Table.of(
                "Each model at its best",
                "The best of several noisy figures looks a little better than it is.",
                best,
                List.of(
                        text("cell", row -> row.getValue().label()),
                        number(
                                "calls/s",
                                row -> row.getKey().byLatency()
                                        ? ""
                                        : Units.figure(row.getValue().total().throughput())),
                        number(
                                "p99 ms",
                                row -> row.getKey().byLatency()
                                        ? Text.latency(row.getValue().total(), Percentiles::p99)
                                        : ""),
                        number(
                                "of the leader",
                                row -> lead.apply(row)
                                        .map(ratio -> Text.times(ratio.ratio()))
                                        .orElse("")),
                        number(
                                "interval",
                                row -> lead.apply(row)
                                        .map(ratio -> Text.interval(ratio.interval()))
                                        .orElse("")),
                        text(
                                "verdict",
                                row -> lead.apply(row)
                                        .map(ratio -> switch (ratio.verdict()) {
                                            case A -> "faster";
                                            case B -> "slower";
                                            case UNDECIDED -> "undecided";
                                        })
                                        .orElse("leader"))));
    }

    private Table verdicts() {
        Set<Integer> leaders = analysis.contests().stream()
                .map(contest -> contest.leader().index())
                .collect(Collectors.toSet());
        List<Comparison> shown = analysis.comparisons().stream()
                .map(pair -> Objects.requireNonNullElse(pair.throughput().ratio(), 1.0) < 1 ? pair.inverse() : pair)
                .sorted(Comparator.comparing(pair -> !leaders.contains(pair.a()) && !leaders.contains(pair.b())))
                .limit(MAX_VERDICTS)
                .toList();
        int all = analysis.comparisons().size();
        return Table.of(
                "Verdicts",
                "A's figure over B's. The intervals of all %s hold together at 95%%.%s"
                        .formatted(
                                Text.plural(all, "comparison"),
                                all > shown.size() ? " The rest are in summary.json." : ""),
                shown,
                List.of(
                        text("A", pair -> analysis.cells().get(pair.a()).label()),
                        text("B", pair -> analysis.cells().get(pair.b()).label()),
                        number(
                                "throughput",
                                pair -> Text.times(pair.throughput().ratio())),
                        number(
                                "interval",
                                pair -> Text.interval(pair.throughput().interval())),
                        text("faster", pair -> winner(pair.throughput())),
                        number(
                                "p99",
                                pair -> pair.p99() == null
                                        ? ""
                                        : Text.times(pair.p99().ratio())),
                        text("lower p99", pair -> pair.p99() == null ? "" : winner(pair.p99())),
                        text(
                                "note",
                                pair -> Objects.requireNonNullElse(
                                        pair.throughput().note(), ""))));
    }

    private Table costs() {
        List<Table.Column<CellResult>> columns = new ArrayList<>(List.of(
                text("cell", CellResult::label), number("p99 interval", cell -> Text.interval(cell.p99Interval()))));
        for (int part = 0; part < ChartData.SPLIT.size(); part++) {
            int index = part;
            columns.add(number(
                    ChartData.SPLIT.get(part),
                    cell -> cell.timeSplit() == null
                            ? ""
                            : Units.figure(cell.timeSplit().parts().get(index))));
        }
        for (Role role : Role.values()) {
            Function<CellResult, Optional<ResourceCost>> cost =
                    cell -> Optional.ofNullable(role == Role.PROVIDER ? cell.provider() : cell.consumer());
            columns.add(number(
                    role + " CPU \u00b5s",
                    cell -> cost.apply(cell)
                            .map(ResourceCost::cpuUsPerCall)
                            .map(Units::figure)
                            .orElse("")));
            columns.add(number(
                    role + " bytes",
                    cell -> cost.apply(cell)
                            .map(ResourceCost::allocatedBytesPerCall)
                            .map(Units::figure)
                            .orElse("")));
            columns.add(number(
                    role + " MB",
                    cell -> cost.apply(cell)
                            .map(ResourceCost::residentBytes)
                            .map(bytes -> Units.count(bytes >> 20))
                            .orElse("")));
        }
        return Table.of(
                "Time and cost of a call",
                "Mean milliseconds in each step, then CPU time and bytes allocated for each call, and resident memory.",
                ranked.stream().filter(CellResult::isMeasured).toList(),
                columns);
    }

    Table hosts() {
        record Row(CellResult cell, CellResult.@Nullable Part part, Measurement figures) {}
        List<Row> rows = ranked.stream()
                .filter(cell -> cell.consumers().size() > 1
                        || cell.consumers().stream().anyMatch(part -> part.roundTripMs() != null))
                .flatMap(cell -> Stream.concat(
                        Stream.of(new Row(cell, null, cell.total())),
                        cell.consumers().stream().map(part -> new Row(cell, part, part.measurement()))))
                .toList();
        return Table.of(
                "Consumer hosts",
                analysis.run().header().isImported()
                        ? "Percentiles of separate results cannot be merged, so the total has none."
                        : "The total's percentiles come from all the hosts' samples together.",
                rows,
                List.of(
                        text("cell", row -> row.part() == null ? row.cell().label() : ""),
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

    Table providers() {
        return Table.of(
                "Providers",
                "Efficiency is throughput over that of as many lone providers under the same load; it needs a cell with providers: 1.",
                ranked.stream().filter(cell -> cell.provider().shares() != null).toList(),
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

    private static String winner(Ratio ratio) {
        return ratio.verdict() == Verdict.UNDECIDED
                ? "undecided"
                : ratio.verdict().name();
    }
}
