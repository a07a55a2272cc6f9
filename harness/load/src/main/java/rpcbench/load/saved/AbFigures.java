package rpcbench.load.saved;

import java.util.Map;
import java.util.Optional;
import rpcbench.model.service.Credentials;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Keys;

/** What ab's lines mean. */
final class AbFigures {
    private AbFigures() {}

    static OutputFigures of(ToolOutput text) {
        OutputFigures reading = new OutputFigures(text);
        reading.set(
                Keys.TARGET,
                text.text(OutputLine.AB_PATH, 1)
                        .map(path -> Credentials.maskUrl(text.text(OutputLine.AB_HOST, 1)
                                        .map(host -> (text.has(OutputLine.AB_TLS) ? "https://" : "http://")
                                                + host
                                                + text.text(OutputLine.AB_PORT, 1)
                                                        .map(port -> ":" + port)
                                                        .orElse(""))
                                        .orElse("")
                                + path)));
        reading.set(Keys.CONCURRENCY, text.count(OutputLine.AB_CONCURRENCY, 1));
        reading.set(
                Keys.KEEP_ALIVE,
                Optional.of(text.has(OutputLine.AB_KEPT_ALIVE))
                        .filter(kept -> kept || (text.has(OutputLine.AB_FAILED) && text.has(OutputLine.AB_BYTES))));
        reading.requests = text.count(OutputLine.AB_COMPLETE, 1);
        reading.rate = text.figure(OutputLine.AB_RATE, 1);
        reading.seconds = text.figure(OutputLine.AB_SECONDS, 1);
        reading.bytesPerSecond = text.figure(OutputLine.AB_TRANSFER, 1)
                .map(kilobytes -> kilobytes * 1024)
                .or(() -> text.count(OutputLine.AB_BYTES, 1)
                        .flatMap(bytes ->
                                reading.seconds.filter(time -> time > 0).map(time -> bytes / time)));
        text.figure(OutputLine.AB_TOTAL, 1).ifPresent(millis -> reading.latencyMs.put("min", millis));
        text.figure(OutputLine.AB_MEAN, 1)
                .or(() -> text.figure(OutputLine.AB_TOTAL, 2))
                .ifPresent(millis -> reading.latencyMs.put("mean", millis));
        text.figure(OutputLine.AB_P50, 1)
                .or(() -> text.figure(OutputLine.AB_TOTAL, 4))
                .ifPresent(millis -> reading.latencyMs.put("p50", millis));
        Map.of("p90", OutputLine.AB_P90, "p95", OutputLine.AB_P95, "p99", OutputLine.AB_P99)
                .forEach((name, line) -> text.figure(line, 1).ifPresent(millis -> reading.latencyMs.put(name, millis)));
        text.figure(OutputLine.AB_MAX, 1)
                .or(() -> text.figure(OutputLine.AB_TOTAL, 5))
                .ifPresent(millis -> reading.latencyMs.put("max", millis));
        failures(text, reading);
        if (text.wasInterrupted()) {
            reading.notes.add("it was interrupted");
        }
        if (text.count(OutputLine.AB_KEPT_ALIVE, 1).equals(Optional.of(0L))) {
            reading.notes.add("keep-alive was asked for, and the server kept no connection");
        }
        return reading;
    }

    /** "Failed requests" leaves out non-2xx replies, and holds every reply whose length differs from the first one's. */
    private static void failures(ToolOutput text, OutputFigures reading) {
        long non2xx = text.count(OutputLine.AB_NON_2XX, 1).orElse(0L);
        long receive = text.count(OutputLine.AB_CAUSES, 2).orElse(0L);
        long otherLength = text.count(OutputLine.AB_CAUSES, 3).orElse(0L);
        long unexplained = text.has(OutputLine.AB_CAUSES)
                ? 0
                : Math.max(0, text.count(OutputLine.AB_FAILED, 1).orElse(0L) - non2xx);
        long complete = reading.requests.orElse(Long.MAX_VALUE);
        // A receive error ends a request, and an exception without one starts it again.
        long cut = Math.min(receive, Math.max(0, complete - non2xx));
        reading.errors.put(FailureKind.STATUS, non2xx);
        reading.errors.put(
                FailureKind.REFUSED, text.count(OutputLine.AB_CAUSES, 1).orElse(0L));
        reading.errors.put(
                FailureKind.RESET,
                cut + Math.max(0, text.count(OutputLine.AB_CAUSES, 4).orElse(0L) - receive));
        reading.errors.put(FailureKind.BAD_REPLY, Math.min(unexplained, complete - non2xx));
        reading.spoiled = non2xx + cut + Math.max(0, Math.min(unexplained, complete - non2xx));
        if (otherLength > non2xx + cut) {
            reading.notes.add(
                    Units.count(otherLength)
                            + " replies differed in length from the first. ab calls those failed; here only errors and non-2xx replies are, since a page may vary");
        } else if (unexplained > 0) {
            reading.notes.add(
                    "its text does not say why requests failed, so they count as bad replies, though ab may only have seen their lengths vary");
        }
    }
}
