package rpcbench.report.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.studies.ServiceSummary;
import rpcbench.core.Units;
import rpcbench.report.ServiceReport;
import rpcbench.report.TerminalFormat;

/** What {@code load} prints about a service that it watched. */
final class WatchedLoadReport {
    private WatchedLoadReport() {}

    /** It follows the summary of the load, and is empty if the service was not watched. */
    static String summary(CellResult cell) {
        return ServiceSummary.of(cell.evidence())
                .map(service -> summary(cell, service))
                .orElse("");
    }

    private static String summary(CellResult cell, ServiceSummary service) {
        ResourceCost cost = cell.provider();
        List<String> lines = new ArrayList<>();
        line(
                lines,
                "service",
                part("CPU %s%% of a core", cost.cpuPercent(), 1),
                part("%s \u00b5s a call", cost.cpuUsPerCall(), 1),
                part("%s MB resident", cost.residentBytes(), 1 << 20),
                Optional.ofNullable(service.threads()).map(threads -> Units.plural(threads, "thread")),
                Optional.ofNullable(service.openFiles()).map(files -> Units.plural(files, "open file")));
        line(
                lines,
                "its JVM",
                part("GC pauses %s%%", cost.gcPercent(), 1),
                part("%s KB allocated a call", cost.allocatedBytesPerCall(), 1 << 10),
                part("heap up to %s MB", service.heapBytes(), 1 << 20),
                part("compiler %s%%", service.compilerPercent(), 1));
        ServiceReport.pools(service)
                .forEach(pool -> line(
                        lines,
                        "pool",
                        Optional.of("%s: %s of %s busy".formatted(pool.name(), Units.figure(pool.busy()), pool.size())),
                        Optional.of(pool.doing()).filter(doing -> !doing.isEmpty())));
        boolean limited = cell.total().findings().stream()
                .anyMatch(finding -> finding.id().kind() == FindingId.Kind.LIMIT);
        if (!limited && service.threadDumps() > 0) {
            lines.add("No limit was found in the service at this load.");
        }
        service.notes().forEach(note -> lines.add(TerminalFormat.wrap(note, "")));
        return TerminalFormat.join(Stream.of(lines.stream().collect(Collectors.joining("\n", "\n", ""))));
    }

    private static Optional<String> part(String format, @Nullable Number value, double unit) {
        return Optional.ofNullable(value).map(known -> format.formatted(Units.figure(known.doubleValue() / unit)));
    }

    @SafeVarargs
    private static void line(List<String> lines, String label, Optional<String>... parts) {
        List<String> known = new ArrayList<>();
        for (Optional<String> part : parts) {
            part.ifPresent(known::add);
        }
        if (!known.isEmpty()) {
            lines.add("%-11s %s".formatted(label, String.join(", ", known)));
        }
    }
}
