package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.when;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.studies.SoakTrend;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.LoadResult;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Units;
import rpcbench.wire.Words;
import rpcbench.wire.settings.Keys;

/** What goes wrong over time, with many connections, or with a user's own service. */
final class ServiceFaults {
    private ServiceFaults() {}

    static Stream<Finding> growth(Evidence cell) {
        List<SoakTrend> steady =
                SoakTrend.of(cell).stream().filter(SoakTrend::steady).toList();
        return when(
                !steady.isEmpty(),
                () -> FindingId.GROWTH.found(
                        steady.stream()
                                .map(trend -> "%s went steadily from %s to %s %s"
                                        .formatted(
                                                trend.figure(),
                                                Units.figure(trend.start()),
                                                Units.figure(trend.end()),
                                                trend.unit())
                                        .strip())
                                .collect(Collectors.joining("; ")),
                        "look for what each call leaves behind; a longer soak shows whether it levels off"));
    }

    static Stream<Finding> connectionsLost(Evidence cell) {
        return cell.trials().stream()
                .flatMap(trial -> trial.extras().get(IdleConnectionCounts.FIELD).stream())
                .filter(held -> held.open() < held.wanted())
                .map(held -> FindingId.CONNECTIONS_LOST.found(
                        "%s of %s idle connections were held: %s"
                                .formatted(
                                        Units.count(held.open()),
                                        Units.count(held.wanted()),
                                        held.failures().entrySet().stream()
                                                .map(why -> Units.count(why.getValue()) + " " + why.getKey() + " ("
                                                        + Words.quote(
                                                                held.examples().getOrDefault(why.getKey(), "")) + ")")
                                                .collect(Collectors.joining(", "))),
                        cell.settings().get(Keys.SERVER).spendsWorkerPerConnection()
                                ? "this model needs a worker for each connection; raise workers, or lower idle"
                                : "lower idle, or lift the limit that the reason names"));
    }

    static Stream<Finding> wrongProtocol(Evidence cell) {
        return cell.traffic().details().stream()
                .map(LoadResult.Detail::diagnosis)
                .filter(Objects::nonNull)
                .map(diagnosis -> FindingId.WRONG_PROTOCOL.found(
                        "the server gave no reply as it was called; " + diagnosis,
                        "call it as it is set up; in a plan, these flags are keys of the target"));
    }

    /** The kinds that no other finding explains. */
    static Stream<Finding> failedRequests(Evidence cell) {
        List<String> failures = Stream.of(
                        FailureKind.TLS,
                        FailureKind.STATUS,
                        FailureKind.EXCEPTION,
                        FailureKind.BAD_REPLY,
                        FailureKind.REJECTED,
                        FailureKind.RESET)
                .filter(kind -> cell.failed(kind) > 0
                        && (kind != FailureKind.RESET
                                || (cell.failed(FailureKind.REFUSED) == 0
                                        && wrongProtocol(cell).findAny().isEmpty())))
                .map(kind -> Units.count(cell.failed(kind)) + " " + kind + cell.example(kind))
                .toList();
        return when(
                cell.settings().ownService().isPresent() && !failures.isEmpty(),
                () -> FindingId.FAILED_REQUESTS.found(
                        "of " + Units.count(cell.traffic().requests().total()) + " requests, "
                                + String.join(", ", failures),
                        adviceOnFailures(cell)));
    }

    private static String adviceOnFailures(Evidence cell) {
        if (cell.failed(FailureKind.TLS) > 0) {
            return "check that the port speaks TLS; trust its certificate with --cacert, or skip the check with --insecure";
        }
        return cell.failed(FailureKind.RESET) == cell.traffic().requests().total()
                ? "the port may speak another protocol; check the URL's scheme, --tls and --http2"
                : "they are left out of throughput and latency; load --once shows one reply";
    }

    /** Trials are fitted to echo's known work. Nothing is known of a user's service until it has been measured. */
    static Stream<Finding> shortWindow(Evidence cell) {
        double window = cell.trials().isEmpty()
                ? 0
                : cell.traffic().seconds() / cell.trials().size();
        boolean slow = cell.meanLatencyNanos() / 1e9 > window / 10
                || (cell.traffic().requests().ok() > 0 && cell.latency().getTotalCount() == 0);
        return when(
                cell.settings().ownService().isPresent()
                        && window > 0
                        && slow
                        && !cell.settings().isOpenLoop(),
                () -> FindingId.SHORT_WINDOW.found(
                        "a request took over a tenth of the " + Units.figure(window)
                                + " s window, so throughput is coarse",
                        "raise duration to 25 times the latency"));
    }
}
