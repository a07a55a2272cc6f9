package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.Units;
import rpcbench.model.Role;

/** The tables that have a row for each cell. */
final class CellTables {
    static final List<String> TIME_SPLIT = List.of("HTTP hop", "pool wait", "connect", "wire and queue", "handler");

    private final List<CellResult> ranked;

    CellTables(Analysis analysis) {
        ranked = analysis.questions().stream()
                .flatMap(question -> question.ranked().stream())
                .toList();
    }

    /** Question by question, and best first within each. */
    List<CellResult> ranked() {
        return ranked;
    }

    /** @param limitsSought whether to say of a cell that no limit was found in it */
    Table cells(Function<CellResult, List<Finding>> findings, boolean limitsSought) {
        boolean closedLoop = ranked.stream().anyMatch(cell -> !cell.settings().isOpenLoop());
        boolean allOk = ranked.stream().allMatch(cell -> cell.status() == CellResult.Status.OK);
        return Table.of(
                "Cells",
                "Each cell is one combination of settings. Latency (p50 to max) is in milliseconds"
                        + (closedLoop ? "; in a closed loop it understates stalls" : "")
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
                        text("failed", cell -> cell.isMeasured() ? failures(cell) : ""),
                        text("OOM", cell -> cell.has(FindingId.OOM) ? "yes" : cell.hasProvider() ? "no" : ""),
                        text("status", cell -> allOk ? "" : cell.status().toString()),
                        text("findings", cell -> findingIds(cell, findings.apply(cell), limitsSought))));
    }

    Table costs() {
        List<Table.Column<CellResult>> columns = new ArrayList<>(List.of(
                text("cell", CellResult::label), number("p99 interval", cell -> Text.interval(cell.p99Interval()))));
        for (int part = 0; part < TIME_SPLIT.size(); part++) {
            int index = part;
            columns.add(number(
                    TIME_SPLIT.get(part),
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
                "The mean milliseconds in each step of a call, then the CPU time and the bytes allocated for each call, and resident memory.",
                ranked.stream().filter(CellResult::isMeasured).toList(),
                columns);
    }

    /** Short turns count their failures, but not by kind. */
    private static String failures(CellResult cell) {
        long inWindows = cell.total().requests().failed();
        long inTurns = cell.allRequests().failed() - inWindows;
        return inTurns == 0
                ? Text.failures(cell.total())
                : (inWindows == 0 ? "" : Text.failures(cell.total()) + ", ") + Units.count(inTurns) + " in short turns";
    }

    private static String findingIds(CellResult cell, List<Finding> findings, boolean limitsSought) {
        boolean unexplained = limitsSought
                && Answer.wasObserved(cell)
                && findings.stream().allMatch(finding -> finding.id().kind() == FindingId.Kind.DOUBT);
        return Stream.of(unexplained ? "no limit found" : "", Text.ids(findings))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }
}
