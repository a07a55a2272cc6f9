package rpcbench.report.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.evidence.CallTime;
import rpcbench.analysis.findings.Diagnosis;
import rpcbench.analysis.studies.ServiceSummary;
import rpcbench.core.Units;
import rpcbench.report.ServiceReport;
import rpcbench.report.TerminalFormat;

/** What {@code load} prints about a service that it watched. */
final class WatchedLoadReport {
    private static final int BAR_WIDTH = 20;

    private WatchedLoadReport() {}

    /** It follows the summary of the load, and is empty if the service was not watched. */
    static String summary(CellResult cell) {
        return ServiceSummary.of(cell.evidence())
                .map(service -> summary(cell, service))
                .orElse("");
    }

    private static String summary(CellResult cell, ServiceSummary service) {
        List<String> lines = new ArrayList<>();
        if (service.tiers() == null) {
            addProcess(lines, cell.provider(), service);
        } else {
            service.tiers()
                    .forEach(tier -> line(
                            lines,
                            tier.name(),
                            part("CPU %s%% of a core", tier.cpuPercent(), 1),
                            part("%s \u00b5s a call", tier.cpuUsPerCall(), 1),
                            part("%s MB resident", tier.residentBytes(), 1 << 20),
                            part("GC pauses %s%%", tier.gcPercent(), 1)));
        }
        ServiceReport.pools(service)
                .forEach(pool -> line(
                        lines,
                        "pool",
                        Optional.of("%s: %s%s busy"
                                .formatted(
                                        pool.name(),
                                        Units.figure(pool.busy()),
                                        pool.size() == null ? "" : " of " + pool.size())),
                        Optional.of(pool.doing()).filter(doing -> !doing.isEmpty())));
        service.notes().forEach(note -> lines.add(TerminalFormat.wrap(note, "")));
        return "\n"
                + TerminalFormat.join(Stream.of(
                        String.join("\n", lines),
                        callTime(service),
                        TerminalFormat.wrap(Diagnosis.sentence(cell.evidence()).orElseThrow(), "")));
    }

    private static void addProcess(List<String> lines, ResourceCost cost, ServiceSummary service) {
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
    }

    /** A bar for each part of a call's time. */
    private static String callTime(ServiceSummary service) {
        List<CallTime> parts = service.callTime();
        double total = parts.stream().mapToDouble(CallTime::millis).sum();
        return parts.isEmpty()
                ? ""
                : parts.stream()
                        .map(part -> ("  %-" + BAR_WIDTH + "s %8s ms  %s%s")
                                .formatted(
                                        "#".repeat((int) Math.round(BAR_WIDTH * part.millis() / total)),
                                        Units.figure(part.millis()),
                                        service.tiers() == null ? "" : part.tier() + ": ",
                                        part.what()))
                        .collect(Collectors.joining("\n", "Where a call's time goes:\n", ""));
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
