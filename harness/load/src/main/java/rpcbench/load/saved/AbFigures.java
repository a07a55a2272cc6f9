package rpcbench.load.saved;

import java.util.Map;
import java.util.Optional;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.model.service.Credentials;

/** What ab's lines mean. */
final class AbFigures {
    private AbFigures() {}

    static OutputFigures of(ToolOutput text) {
        OutputFigures figures = new OutputFigures(text);
        figures.set(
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
        figures.set(Keys.CONCURRENCY, text.count(OutputLine.AB_CONCURRENCY, 1));
        figures.set(
                Keys.KEEP_ALIVE,
                Optional.of(text.has(OutputLine.AB_KEPT_ALIVE))
                        .filter(kept -> kept || (text.has(OutputLine.AB_FAILED) && text.has(OutputLine.AB_BYTES))));
        figures.requests = text.count(OutputLine.AB_COMPLETE, 1);
        figures.rate = text.figure(OutputLine.AB_RATE, 1);
        figures.seconds = text.figure(OutputLine.AB_SECONDS, 1);
        figures.rateFromLatency = text.figure(OutputLine.AB_MEAN, 1)
                .filter(millis -> millis > 0)
                .flatMap(millis -> text.count(OutputLine.AB_CONCURRENCY, 1).map(callers -> callers * 1e3 / millis));
        figures.bytesPerSecond = text.figure(OutputLine.AB_TRANSFER, 1)
                .map(kilobytes -> kilobytes * 1024)
                .or(() -> text.count(OutputLine.AB_BYTES, 1)
                        .flatMap(bytes ->
                                figures.seconds.filter(time -> time > 0).map(time -> bytes / time)));
        text.figure(OutputLine.AB_TOTAL, 1).ifPresent(millis -> figures.latencyMs.put("min", millis));
        text.figure(OutputLine.AB_MEAN, 1)
                .or(() -> text.figure(OutputLine.AB_TOTAL, 2))
                .ifPresent(millis -> figures.latencyMs.put("mean", millis));
        text.figure(OutputLine.AB_P50, 1)
                .or(() -> text.figure(OutputLine.AB_TOTAL, 4))
                .ifPresent(millis -> figures.latencyMs.put("p50", millis));
        Map.of("p90", OutputLine.AB_P90, "p95", OutputLine.AB_P95, "p99", OutputLine.AB_P99)
                .forEach((name, line) -> text.figure(line, 1).ifPresent(millis -> figures.latencyMs.put(name, millis)));
        text.figure(OutputLine.AB_MAX, 1)
                .or(() -> text.figure(OutputLine.AB_TOTAL, 5))
                .ifPresent(millis -> figures.latencyMs.put("max", millis));
        failures(text, figures);
        if (text.wasInterrupted()) {
            figures.notes.add("it was interrupted");
        }
        if (text.count(OutputLine.AB_KEPT_ALIVE, 1).equals(Optional.of(0L))) {
            figures.notes.add("keep-alive was asked for, and the server kept no connection");
        }
        return figures;
    }

    private static void failures(ToolOutput text, OutputFigures figures) {
        AbSummary summary = AbSummary.ofSaved(text);
        figures.errors.putAll(summary.errors());
        figures.failedRequests = summary.completeButFailed();
        if (summary.otherLength() > figures.failedRequests) {
            figures.notes.add(
                    Units.count(summary.otherLength())
                            + " replies differed in length from the first. ab calls those failed; here only errors and non-2xx replies are, since a page may vary");
        } else if (summary.unexplained() > 0) {
            figures.notes.add(
                    "its text does not say why requests failed, so they count as bad replies, though ab may only have seen their lengths vary");
        }
    }
}
