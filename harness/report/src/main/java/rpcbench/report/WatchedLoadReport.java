package rpcbench.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.WatchedLoad;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.studies.ServiceSummary;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.model.RunHeader;

/** What {@code load} prints and writes about a service that it watched. */
public final class WatchedLoadReport {
    private WatchedLoadReport() {}

    private record Saved(
            int format, @JsonUnwrapped Measurement measurement, ResourceCost provider, ServiceSummary service) {}

    public static String json(WatchedLoad load) {
        return Json.pretty(new Saved(RunHeader.FORMAT, load.measurement(), load.provider(), load.service()));
    }

    /** It follows the summary of the load. */
    public static String summary(WatchedLoad load) {
        ResourceCost cost = load.provider();
        ServiceSummary service = load.service();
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
        boolean limited = load.measurement().findings().stream()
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
