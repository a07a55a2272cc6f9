package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.when;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.model.LoadResult;

/** What goes wrong with a user's own service. */
final class ServiceFaults {
    private ServiceFaults() {}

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
                .map(kind -> describe(cell, kind))
                .toList();
        return when(
                cell.settings().ownService().isPresent() && !failures.isEmpty(),
                () -> FindingId.FAILED_REQUESTS.found(
                        "of " + Units.count(cell.traffic().requests().total()) + " requests, "
                                + String.join(", ", failures),
                        adviceOnFailures(cell)));
    }

    /** The one stored example may not stand for all the failures of its kind, so exceptions that differ are counted by name. */
    private static String describe(Evidence cell, FailureKind kind) {
        long count = cell.failed(kind);
        Map<String, Long> byName = new TreeMap<>();
        if (kind == FailureKind.EXCEPTION) {
            cell.traffic()
                    .details()
                    .forEach(detail -> detail.exceptions().forEach((name, own) -> byName.merge(name, own, Long::sum)));
        }
        long unnamed =
                count - byName.values().stream().mapToLong(Long::longValue).sum();
        if (byName.isEmpty() || (byName.size() == 1 && unnamed == 0)) {
            String example = cell.example(kind);
            return Units.count(count) + " " + kind
                    + (count > 1 && byName.isEmpty() ? example.replaceFirst("\\(", "(such as ") : example);
        }
        return Stream.concat(
                        byName.entrySet().stream()
                                .map(named -> Units.count(named.getValue()) + " " + kind + " ("
                                        + Words.quote(named.getKey()) + ")"),
                        Stream.of(Units.count(unnamed) + " " + kind + " without a name")
                                .filter(rest -> unnamed > 0))
                .collect(Collectors.joining(", "));
    }

    private static String adviceOnFailures(Evidence cell) {
        if (cell.failed(FailureKind.TLS) > 0) {
            return "check that the port speaks TLS; trust its certificate with --cacert, or skip the check with --insecure";
        }
        if (cell.failed(FailureKind.RESET) == cell.traffic().requests().total()) {
            return "the port may speak another protocol; check the URL's scheme, --tls and --http2";
        }
        // One request alone does not meet a limit on concurrency, or the one row of data that fails.
        return cell.traffic().requests().ok() > 0 && cell.failed(FailureKind.BAD_REPLY) == 0
                ? "they are left out of throughput and latency; others succeeded, so look for a limit on load, or for data that fails"
                : "they are left out of throughput and latency; load --once shows one reply";
    }

    /** Trials are fitted to echo's known work. Nothing is known of a user's service until it has been measured. */
    static Stream<Finding> shortWindow(Evidence cell) {
        double window = cell.windowSeconds();
        long ok = cell.traffic().requests().ok();
        long timed = cell.latency().getTotalCount();
        long okInWindow = cell.traffic().total(LoadResult::okInWindow);
        boolean slow = cell.meanLatencyNanos() / 1e9 > window / 10 || (ok > 0 && timed == 0);
        // A load that runs to a count waits for every reply, and an open loop with a lead-in loses none to the window's
        // edges.
        boolean repliesFellOutside = cell.settings().isOpenLoop()
                ? okInWindow < Knee.KEEPING_UP * timed && !Knee.backlogGrows(cell)
                : okInWindow < ok;
        return when(
                cell.settings().ownService().isPresent() && window > 0 && slow && repliesFellOutside,
                () -> FindingId.SHORT_WINDOW.found(
                        "a request took over a tenth of the " + Units.figure(window)
                                + " s window, so throughput is coarse",
                        "raise duration (-d) to 25 times the latency"));
    }
}
