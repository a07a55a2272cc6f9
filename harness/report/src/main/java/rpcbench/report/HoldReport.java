package rpcbench.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.RequestCounts;

/** What {@code hold} prints and writes. */
public final class HoldReport {
    private static final Map<FailureKind, String> ADVICE = Map.of(
            FailureKind.OPEN_FILES, "raise ulimit -n here, or add hosts with --hosts",
            FailureKind.PORTS, "add addresses with --source, or hosts with --hosts",
            FailureKind.REFUSED, "nothing listens there",
            FailureKind.CONNECT_TIMEOUT,
                    "the server's accept queue is full, as when it is out of descriptors; or lengthen --ramp",
            FailureKind.TIMEOUT,
                    "the server took the connection but does not serve it: it may have no thread or descriptor left",
            FailureKind.RESET,
                    "the server closed them: look for its limit on connections or on idle time, or set a --heartbeat within that");

    private HoldReport() {}

    private record Saved(
            int format,
            int connections,
            int held,
            Map<FailureKind, Long> errors,
            Map<FailureKind, Long> neverOpened,
            Map<FailureKind, Long> lost,
            long pending,
            RequestCounts heartbeats,
            Map<String, Integer> hosts,
            @Nullable String stoppedBecause) {}

    public static String tick(Duration elapsed, IdleConnectionCounts held) {
        return "%6ds  %s open, %s to come  %s"
                .formatted(
                        elapsed.toSeconds(),
                        Units.count(held.open()),
                        Units.count(held.pending()),
                        Text.errors(held.failures()))
                .stripTrailing();
    }

    /**
     * Adds up the counts of each host.
     *
     * @param served whether the connections sent heartbeats
     */
    public static String summary(
            String target, Map<String, IdleConnectionCounts> hosts, boolean served, boolean interrupted) {
        IdleConnectionCounts held = total(hosts);
        List<String> lines = new ArrayList<>(List.of("\nHeld %s of %s to %s."
                .formatted(Units.count(held.open()), Units.plural(held.wanted(), "connection"), target)));
        if (interrupted) {
            lines.add("It was interrupted, so this does not show that they stay open for the whole time.");
        }
        BiConsumer<String, Map<FailureKind, Long>> explain =
                (what, reasons) -> reasons.forEach((kind, count) -> lines.add(TerminalFormat.wrap(
                        "%s %s: %s (%s)%s"
                                .formatted(
                                        Units.count(count),
                                        what,
                                        kind,
                                        Words.quote(held.examples().getOrDefault(kind, "")),
                                        ADVICE.containsKey(kind) ? "; " + ADVICE.get(kind) : ""),
                        "  ")));
        explain.accept("were never held", held.neverOpened());
        explain.accept("were lost", held.lost());
        if (held.pending() > 0) {
            lines.add(Units.count(held.pending()) + " had yet to open.");
        }
        if (hosts.size() > 1) {
            hosts.forEach((host, own) ->
                    lines.add(host + ": " + Units.count(own.open()) + " of " + Units.count(own.wanted())));
        }
        lines.add(
                served
                        ? "Heartbeats: %s ok, %s failed."
                                .formatted(
                                        Units.count(held.heartbeats().ok()),
                                        Units.count(held.heartbeats().failed()))
                        : "A connection is open even while it only waits in the server's queue. --heartbeat proves that each is served.");
        return TerminalFormat.join(Stream.of(String.join("\n", lines)));
    }

    public static String json(Map<String, IdleConnectionCounts> hosts, boolean interrupted) {
        IdleConnectionCounts held = total(hosts);
        Map<String, Integer> each = new LinkedHashMap<>();
        hosts.forEach((host, own) -> each.put(host, own.open()));
        return Json.pretty(new Saved(
                Reports.JSON_FORMAT,
                held.wanted(),
                held.open(),
                held.failures(),
                held.neverOpened(),
                held.lost(),
                held.pending(),
                held.heartbeats(),
                each,
                interrupted ? "it was interrupted" : null));
    }

    public static IdleConnectionCounts total(Map<String, IdleConnectionCounts> hosts) {
        return hosts.values().stream().reduce(IdleConnectionCounts.NONE, IdleConnectionCounts::plus);
    }
}
