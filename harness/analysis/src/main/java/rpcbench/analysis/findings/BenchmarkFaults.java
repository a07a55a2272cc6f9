package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.when;
import static rpcbench.core.Units.count;
import static rpcbench.core.Units.percent;

import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Keys;
import rpcbench.model.HostRecord;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;

/** The classic ways in which an RPC benchmark goes wrong. */
final class BenchmarkFaults {
    /** Counting descriptors takes one, and others come and go. */
    private static final int NEARLY_ALL_FILES = 3;

    private static final double RECONNECTING = 0.005;
    private static final double UNEVEN = 0.3;

    private BenchmarkFaults() {}

    static Stream<Finding> providerDown(Evidence cell) {
        long refused = cell.failed(FailureKind.REFUSED);

        Stream<Finding> died = cell.failures().stream()
                .filter(failure -> failure.role() == Role.PROVIDER && !failure.oom())
                .map(failure -> FindingId.PROVIDER_DOWN.found(firstLine(failure), "read its log in the run folder"));
        return Stream.concat(
                died,
                when(
                        refused > 0,
                        () -> FindingId.PROVIDER_DOWN.found(
                                refusals(cell),
                                "start the provider, and check its address and port; on a connection that was already open, the same cause reads \"Broken pipe\"")));
    }

    static String refusals(Evidence cell) {
        long reset = cell.failed(FailureKind.RESET);
        return "nothing was listening for " + count(cell.failed(FailureKind.REFUSED)) + " calls"
                + cell.example(FailureKind.REFUSED)
                + (reset > 0
                        ? ", and " + count(reset) + " more lost their connection" + cell.example(FailureKind.RESET)
                        : "");
    }

    static Stream<Finding> outOfSequence(Evidence cell) {
        long crossed = cell.failed(FailureKind.OUT_OF_SEQUENCE);
        long garbled = cell.failed(FailureKind.BAD_REPLY);
        boolean shared = cell.settings().hasClient(ClientTrait.NOT_THREAD_SAFE);
        return when(
                crossed > 0 || (shared && garbled > 0),
                () -> FindingId.OUT_OF_SEQUENCE.found(
                        "%s replies were out of sequence%s, and %s were garbled or another caller's%s"
                                .formatted(
                                        count(crossed),
                                        cell.example(FailureKind.OUT_OF_SEQUENCE),
                                        count(garbled),
                                        cell.example(FailureKind.BAD_REPLY)),
                        shared
                                ? "a Thrift client is not thread-safe; use client: pooled, thread-local or multiplexed"
                                : "the server answers with ids that were not asked for; check that it keeps each request's id"));
    }

    static Stream<Finding> ports(Evidence cell) {
        long failed = cell.failed(FailureKind.PORTS);
        return when(failed > 0, () -> {
            OptionalLong waiting = cell.trials().stream()
                    .flatMap(trial -> trial.hosts().stream())
                    .map(HostRecord::timeWait)
                    .filter(Objects::nonNull)
                    .mapToLong(Long::longValue)
                    .max();
            return FindingId.PORTS.found(
                    count(failed) + " calls found no free source port" + cell.example(FailureKind.PORTS)
                            + (waiting.isPresent()
                                    ? ", with up to " + count(waiting.getAsLong()) + " sockets in TIME_WAIT on the host"
                                    : ""),
                    "each closed connection keeps its port for 60 s; reuse connections (client: pooled, keep-alive: true), or widen net.ipv4.ip_local_port_range");
        });
    }

    static Stream<Finding> openFiles(Evidence cell) {
        long inConsumer = cell.consumerFailures(FailureKind.OPEN_FILES);
        long inGenerator = cell.failed(FailureKind.OPEN_FILES) - inConsumer;
        Map<String, String> sides = new LinkedHashMap<>();
        for (Role role : Role.values()) {
            for (ProcessUsage jvm : cell.jvms(role)) {
                long limit = jvm.peak(sample -> sample.jvm().maxOpenFiles());
                long peak = jvm.peak(sample -> sample.jvm().openFiles());
                if (peak >= limit - NEARLY_ALL_FILES || (role == Role.CONSUMER && inConsumer > 0)) {
                    sides.put(
                            role.toString(),
                            "the %s had %s of its %s descriptors open".formatted(role, count(peak), count(limit)));
                }
            }
        }
        if (inGenerator > 0) {
            sides.put("generator", "the generator had no descriptor for " + count(inGenerator) + " connections");
        }
        return when(
                !sides.isEmpty(),
                () -> FindingId.OPEN_FILES.found(
                        String.join("; ", sides.values())
                                + (inConsumer > 0
                                        ? ", and " + count(inConsumer) + " calls failed"
                                                + cell.example(FailureKind.OPEN_FILES)
                                        : ""),
                        "raise ulimit -n for the " + String.join(" and the ", sides.keySet())
                                + ", or hold fewer connections"));
    }

    /** The kernel counts overflows for the whole host, so they are a fault only beside connects that were slow. */
    static Stream<Finding> acceptQueue(Evidence cell) {
        List<String> hosts = cell.jvms(Role.PROVIDER).stream()
                .map(ProcessUsage::host)
                .distinct()
                .toList();
        long overflows = hosts.stream()
                .mapToLong(host -> cell.hostTotal(host, HostRecord::listenOverflows))
                .sum();
        boolean counted = hosts.stream()
                .flatMap(host -> cell.host(host).stream())
                .anyMatch(host -> host.listenOverflows() != null);
        long timedOut = cell.failed(FailureKind.CONNECT_TIMEOUT);
        // A dropped handshake is tried again after a second.
        boolean retried = overflows > 0 && cell.latency().getMaxValue() >= 1e9;
        return when(
                retried || (timedOut > 0 && (overflows > 0 || !counted)),
                () -> FindingId.ACCEPT_QUEUE.found(
                        count(timedOut) + " connects timed out"
                                + (counted
                                        ? ", and an accept queue on the provider's host overflowed " + count(overflows)
                                                + " times"
                                        : ", as they do when an accept queue is full or a firewall drops them"),
                        "raise backlog and net.core.somaxconn, or reuse connections"));
    }

    static Stream<Finding> timeouts(Evidence cell) {
        long timedOut = cell.failed(FailureKind.TIMEOUT);
        Duration limit = cell.settings().viaConsumer() && cell.consumerFailures(FailureKind.TIMEOUT) > 0
                ? cell.settings().get(Keys.TIMEOUT)
                : cell.settings().driverTimeout();
        boolean fromRegistry = cell.settings().hasTarget()
                && !cell.settings().has(Keys.TIMEOUT)
                && cell.settings().get(Keys.DRIVER_TIMEOUT).isEmpty();
        return when(
                timedOut > 0,
                () -> FindingId.TIMEOUTS.found(
                        "%s of %s requests got no reply within %s, and are not in the latency figures"
                                .formatted(
                                        count(timedOut),
                                        count(Math.max(
                                                timedOut,
                                                cell.traffic().requests().total())),
                                        fromRegistry ? "their time-out" : Units.formatTime(limit)),
                        "lift the limit that makes them wait, lower the load, or raise timeout"));
    }

    static Stream<Finding> outOfMemory(Evidence cell) {
        return cell.failures().stream()
                .filter(TrialRecord.Failure::oom)
                .map(failure -> FindingId.OOM.found(
                        firstLine(failure),
                        cell.settings().hasTarget() && failure.role() == Role.PROVIDER
                                ? "look for a leak; if there is none, give it a larger heap (-Xmx) or fewer callers (-c)"
                                : "choose a " + failure.role()
                                        + "-jvm with a larger heap, or lower payload or concurrency"));
    }

    static Stream<Finding> keepAliveLost(Evidence cell) {
        long lost = cell.traffic().total(result -> Objects.requireNonNullElse(result.notKeptAlive(), 0L));
        long total = cell.traffic().requests().total();
        return when(
                cell.settings().get(Keys.KEEP_ALIVE) && lost > RECONNECTING * total,
                () -> FindingId.KEEP_ALIVE_LOST.found(
                        "the server closed the connection after %s of %s replies, though keep-alive was asked for"
                                .formatted(count(lost), count(total)),
                        "the figures include those reconnects; raise the server's limit of requests for each connection"));
    }

    static Stream<Finding> skewedProviders(Evidence cell) {
        long[] calls = cell.jvms(Role.PROVIDER).stream()
                .mapToLong(jvm -> jvm.total(ProcessRecord::trialCalls))
                .toArray();
        double total = Arrays.stream(calls).sum();
        double fair = total / calls.length;
        // Random balance strays by the square root of the count.
        double allowed = Math.max(UNEVEN * fair, 4 * Math.sqrt(fair));
        return when(
                Arrays.stream(calls).anyMatch(share -> Math.abs(share - fair) > allowed),
                () -> FindingId.SKEWED_PROVIDERS.found(
                        "the providers took "
                                + Arrays.stream(calls)
                                        .mapToObj(share -> percent(share / total))
                                        .collect(Collectors.joining(", "))
                                + " of the calls",
                        cell.settings().get(Keys.BALANCE) == Choices.Balance.STICKY
                                ? "use balance: round-robin, or a multiple of " + calls.length + " consumers"
                                : "look for a provider that is slower or farther away than the others"));
    }

    private static String firstLine(TrialRecord.Failure failure) {
        return TrialRecord.Failure.headline(failure.message()).replaceFirst("\\.$", "");
    }
}
