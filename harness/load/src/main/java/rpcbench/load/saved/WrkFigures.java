package rpcbench.load.saved;

import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.model.service.Credentials;

/** What wrk's lines mean. */
final class WrkFigures {
    /** A run shorter than this share of its planned length was interrupted. From a minute on, wrk rounds the planned length, so half is used. */
    private static final double CUT_SHORT = 0.9;

    private WrkFigures() {}

    static OutputFigures of(ToolOutput text) {
        OutputFigures figures = new OutputFigures(text);
        figures.set(Keys.TARGET, text.text(OutputLine.WRK_BANNER, 2).map(Credentials::maskUrl));
        figures.set(Keys.DRIVER_THREADS, text.count(OutputLine.WRK_CONNECTIONS, 1));
        figures.set(Keys.CONCURRENCY, text.count(OutputLine.WRK_CONNECTIONS, 2));
        figures.requests = text.count(OutputLine.WRK_TOTALS, 1);
        figures.rate = text.figure(OutputLine.WRK_RATE, 1);
        figures.seconds = text.millis(OutputLine.WRK_TOTALS, 2).map(millis -> millis / 1e3);
        figures.bytesPerSecond = text.bytes(OutputLine.WRK_TRANSFER, 1)
                .or(() -> text.bytes(OutputLine.WRK_TOTALS, 3)
                        .flatMap(bytes ->
                                figures.seconds.filter(time -> time > 0).map(time -> bytes / time)));
        // With no reply in time, wrk prints zeros for latencies that it does not have.
        if (!text.millis(OutputLine.WRK_LATENCY, 3).equals(Optional.of(0.0))) {
            Map.of(
                            "mean",
                            OutputLine.WRK_LATENCY,
                            "p50",
                            OutputLine.WRK_P50,
                            "p90",
                            OutputLine.WRK_P90,
                            "p99",
                            OutputLine.WRK_P99,
                            "p999",
                            OutputLine.WRK_P999)
                    .forEach((name, line) ->
                            text.millis(line, 1).ifPresent(millis -> figures.latencyMs.put(name, millis)));
            text.millis(OutputLine.WRK_LATENCY, 3).ifPresent(millis -> figures.latencyMs.put("max", millis));
        }
        IntFunction<Long> sockets =
                group -> text.count(OutputLine.WRK_SOCKETS, group).orElse(0L);
        long status = text.count(OutputLine.WRK_NON_2XX, 1).orElse(0L);
        long replies = figures.requests.orElse(Long.MAX_VALUE);
        // Its count of requests, and so its rate, includes error statuses and late replies. One reply can be both.
        long late = Math.max(0, Math.min(sockets.apply(4), replies - status));
        figures.failedRequests = status + late;
        figures.errors.putAll(Map.of(
                FailureKind.STATUS,
                status,
                FailureKind.REFUSED,
                sockets.apply(1),
                FailureKind.RESET,
                sockets.apply(2) + sockets.apply(3),
                FailureKind.TIMEOUT,
                // Old versions also count requests that were never answered, and then there can be more than replies.
                sockets.apply(4) > replies ? sockets.apply(4) : late));
        if (status > 0 && sockets.apply(4) > 0) {
            figures.notes.add(
                    "a reply can be both late and non-2xx, and wrk does not say how many were; as few as possible are taken to be both");
        }
        figures.set(
                Keys.RATE,
                text.text(OutputLine.WRK_COMMAND, 1)
                        .map(rate -> rate.replaceFirst("[kK]", "000").replaceFirst("[mM]", "000000")));
        if (text.has(OutputLine.WRK_CORRECTED) && !text.has(OutputLine.WRK_COMMAND)) {
            figures.notes.add("wrk2 ran at a fixed rate that its output does not show; give it with --set rate=N");
        }
        figures.plannedSeconds = text.millis(OutputLine.WRK_BANNER, 1).map(millis -> millis / 1e3);
        figures.plannedSeconds
                .flatMap(planned -> figures.seconds.filter(time -> time < (planned < 60 ? CUT_SHORT : 0.5) * planned))
                .ifPresent(time -> figures.notes.add("it was interrupted after " + Units.figure(time) + " s"));
        return figures;
    }
}
