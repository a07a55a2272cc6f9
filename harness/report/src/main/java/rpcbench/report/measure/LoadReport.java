package rpcbench.report.measure;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.Percentiles;
import rpcbench.core.Units;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadResult;
import rpcbench.model.ReportedFailures;
import rpcbench.model.RequestCounts;
import rpcbench.model.Tick;
import rpcbench.model.service.RealClient;
import rpcbench.model.service.Target;
import rpcbench.report.CallNotes;
import rpcbench.report.OutcomeReport;
import rpcbench.report.ReplyWarning;
import rpcbench.report.StageTable;
import rpcbench.report.TerminalFormat;
import rpcbench.report.Text;

/** What {@code load} prints and writes. */
public final class LoadReport {
    private static final String TICK = "%8s %6s %10s %8s %10s %9s %9s %9s  %s";

    private LoadReport() {}

    public static String tickHeading() {
        return TICK.formatted("elapsed", "conns", "ok", "failed", "rate/s", "p50 ms", "p99 ms", "max ms", "errors");
    }

    public static String tick(Tick tick) {
        DoubleFunction<String> millis = value -> tick.ok() == 0 ? "-" : Units.figure(value);
        return TICK.formatted(
                        String.format(Locale.ROOT, "%.1fs", tick.elapsedSeconds()),
                        tick.connections(),
                        Units.count(tick.ok()),
                        Units.count(tick.errors().values().stream()
                                .mapToLong(Long::longValue)
                                .sum()),
                        Units.figure(tick.ok() / Math.max(1e-9, tick.seconds())),
                        millis.apply(tick.p50Millis()),
                        millis.apply(tick.p99Millis()),
                        millis.apply(tick.maxMillis()),
                        Text.errors(tick.errors()))
                .stripTrailing();
    }

    private static String callers(Target target, CellResult cell) {
        int drivers = cell.settings().get(Keys.CONSUMERS);
        String each = Concurrency.grows(cell.settings())
                ? Units.plural(cell.evidence().mostConnections(), "connection") + " (auto)"
                : Units.plural(
                        cell.settings().get(Keys.CONCURRENCY),
                        RealClient.sharesConnections(target) ? "caller" : "connection");
        return drivers == 1 ? each : each + " from each of " + drivers + " generators";
    }

    static String summary(Target target, CellResult cell) {
        Settings settings = cell.settings();
        Measurement result = cell.total();
        Map<String, String> lines = new LinkedHashMap<>();
        String loop = settings.get(Keys.RATE)
                .map(rate -> "open loop at " + Units.figure(rate) + "/s")
                .orElse(settings.isOpenLoop() ? "open loop in stages" : "closed loop");
        lines.put(
                "target",
                "%s, %s, %s, %s s"
                        .formatted(
                                settings.text(Keys.TARGET),
                                callers(target, cell),
                                loop,
                                Units.figure(result.seconds())));
        lines.put(
                "requests",
                requests(result.requests()) + (result.errors().isEmpty() ? "" : " (" + Text.failures(result) + ")"));
        Optional.ofNullable(result.attempts())
                .filter(attempts ->
                        settings.driverRetries() > 0 && result.requests().total() > 0)
                .ifPresent(attempts -> lines.put(
                        "attempts",
                        "%s, or %s for each request"
                                .formatted(
                                        Units.count(attempts),
                                        Units.figure((double) attempts
                                                / result.requests().total()))));
        lines.put(
                "throughput",
                Units.figure(result.throughput()) + "/s, " + Units.figure(result.bytesPerSecond() / (double) (1 << 20))
                        + " MB/s of replies");
        Optional.ofNullable(result.latencyMs())
                .ifPresent(latency -> lines.put(
                        "latency",
                        latency(latency)
                                + (settings.isOpenLoop() ? ", from when due" : ", closed loop: understates stalls")));
        Optional.ofNullable(result.sendLatencyMs()).ifPresent(latency -> lines.put("from send", latency(latency)));
        Optional.ofNullable(result.statuses())
                .ifPresent(statuses -> lines.put(
                        "statuses",
                        statuses.entrySet().stream()
                                .map(status -> status.getKey() + ": " + Units.count(status.getValue()))
                                .collect(Collectors.joining(", "))));
        Optional.ofNullable(result.addresses())
                .filter(addresses -> addresses.size() > 1)
                .ifPresent(addresses -> addresses.forEach((address, own) -> lines.put(address, requests(own))));
        Stream<String> figures =
                lines.entrySet().stream().map(line -> "%-11s %s".formatted(line.getKey(), line.getValue()));
        Stream<String> findings =
                result.findings().stream().map(finding -> TerminalFormat.wrap(Text.finding(finding), "  "));
        Stream<String> notes = Stream.concat(
                        Stream.of(CallNotes.GENERIC).filter(note -> target.isGeneric()),
                        CallNotes.oneway(result).stream())
                .map(note -> TerminalFormat.wrap(note, ""));
        Stream<String> stopped = Stream.ofNullable(result.stoppedBecause())
                .map(reason -> TerminalFormat.wrap("The load was stopped early: " + reason + ".", ""));
        return TerminalFormat.join(Stream.concat(
                Stream.of(Stream.of(warning(result, true), stopped, figures, warning(result, false), findings, notes)
                        .flatMap(each -> each)
                        .collect(Collectors.joining("\n", "\n", ""))),
                Stream.concat(
                                Stream.ofNullable(result.stages())
                                        .filter(stages -> !stages.isEmpty())
                                        .map(stages -> StageTable.of("Stages", stages)),
                                new OutcomeReport(result.answers()).tables())
                        .map(TerminalFormat::table)));
    }

    private static Stream<String> warning(Measurement result, boolean leading) {
        return ReplyWarning.of(result)
                .filter(warning -> warning.leads() == leading)
                .map(warning -> TerminalFormat.wrap(warning.text() + " " + ReplyWarning.ADVICE, ""))
                .stream();
    }

    /** How the one request of {@code --once} ended. */
    static String once(LoadResult result) {
        LoadResult.Detail detail = requireNonNull(result.detail());
        String ending = result.ok() > 0
                ? "ok"
                        + detail.statuses().keySet().stream()
                                .map(status -> ", HTTP status " + status)
                                .collect(Collectors.joining())
                : detail.examples().entrySet().stream()
                        .map(why -> "failed: " + why.getKey() + ": " + why.getValue())
                        .collect(Collectors.joining());
        ReportedFailures reported =
                detail.replies() == null ? null : detail.replies().reported();
        String own = reported != null && reported.failed() > 0
                ? ", but the reply says in " + reported.pointer() + " that the call failed"
                : "";
        return TerminalFormat.join(
                        Stream.of(ending + own + (detail.diagnosis() == null ? "" : "; " + detail.diagnosis())))
                .strip();
    }

    private static String requests(RequestCounts requests) {
        return Units.count(requests.ok()) + " ok, " + Units.count(requests.failed()) + " failed";
    }

    private static String latency(Percentiles millis) {
        return "mean %s, p50 %s, p95 %s, p99 %s, p99.9 %s, max %s ms"
                .formatted(
                        Units.figure(millis.mean()),
                        Units.figure(millis.p50()),
                        Units.figure(millis.p95()),
                        Units.figure(millis.p99()),
                        Text.figure(millis.p999()),
                        Units.figure(millis.max()));
    }
}
