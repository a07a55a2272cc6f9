package rpcbench.load.saved;

import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import rpcbench.model.service.Credentials;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Keys;

/** What wrk's lines mean. */
final class WrkFigures {
    /** From a minute on, wrk rounds the length that it announces, so there only half of it is sure to be too short. */
    private static final double CUT_SHORT = 0.9;

    private WrkFigures() {}

    static OutputFigures of(ToolOutput text) {
        OutputFigures reading = new OutputFigures(text);
        reading.set(Keys.TARGET, text.text(OutputLine.WRK_BANNER, 2).map(Credentials::maskUrl));
        reading.set(Keys.DRIVER_THREADS, text.count(OutputLine.WRK_CONNECTIONS, 1));
        reading.set(Keys.CONCURRENCY, text.count(OutputLine.WRK_CONNECTIONS, 2));
        reading.requests = text.count(OutputLine.WRK_TOTALS, 1);
        reading.rate = text.figure(OutputLine.WRK_RATE, 1);
        reading.seconds = text.millis(OutputLine.WRK_TOTALS, 2).map(millis -> millis / 1e3);
        reading.bytesPerSecond = text.bytes(OutputLine.WRK_TRANSFER, 1)
                .or(() -> text.bytes(OutputLine.WRK_TOTALS, 3)
                        .flatMap(bytes ->
                                reading.seconds.filter(time -> time > 0).map(time -> bytes / time)));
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
                            text.millis(line, 1).ifPresent(millis -> reading.latencyMs.put(name, millis)));
            text.millis(OutputLine.WRK_LATENCY, 3).ifPresent(millis -> reading.latencyMs.put("max", millis));
        }
        IntFunction<Long> sockets =
                group -> text.count(OutputLine.WRK_SOCKETS, group).orElse(0L);
        long status = text.count(OutputLine.WRK_NON_2XX, 1).orElse(0L);
        reading.errors.putAll(Map.of(
                FailureKind.STATUS,
                status,
                FailureKind.REFUSED,
                sockets.apply(1),
                FailureKind.RESET,
                sockets.apply(2) + sockets.apply(3),
                FailureKind.TIMEOUT,
                sockets.apply(4)));
        // Its count of requests, and so its rate, includes error statuses and replies that came too late.
        reading.spoiled =
                status + Math.max(0, Math.min(sockets.apply(4), reading.requests.orElse(Long.MAX_VALUE) - status));
        text.millis(OutputLine.WRK_BANNER, 1)
                .flatMap(planned ->
                        reading.seconds.filter(time -> time * 1e3 < (planned < 60_000 ? CUT_SHORT : 0.5) * planned))
                .ifPresent(time -> reading.notes.add("it was interrupted after " + Units.figure(time) + " s"));
        return reading;
    }
}
