package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.SATURATED;
import static rpcbench.analysis.findings.Findings.when;
import static rpcbench.core.Units.figure;
import static rpcbench.core.Units.percent;

import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.model.HostRecord;

/** A link that is slow, full or losing packets. */
final class NetworkLimit {
    private static final double SLOW_MILLIS = 1;
    private static final double MUCH_OF_A_CALL = 0.3;
    private static final double LOSSY = 0.02;

    private NetworkLimit() {}

    static Stream<Finding> find(Evidence cell) {
        if (cell.hosts().size() < 2) {
            return Stream.empty();
        }
        return Stream.concat(
                IntStream.range(0, cell.drivers().size()).boxed().flatMap(share -> slow(cell, share)),
                cell.hosts().stream().flatMap(host -> Stream.concat(full(cell, host), lossy(cell, host))));
    }

    private static Stream<Finding> slow(Evidence cell, int share) {
        double roundTrip = cell.roundTripMillis(share).orElse(0);
        if (roundTrip < SLOW_MILLIS) {
            return Stream.empty();
        }
        Traffic own = cell.drivers().get(share);
        double mean = own.latency().getMean() / 1e6;
        return when(
                mean > 0 && roundTrip >= MUCH_OF_A_CALL * mean,
                () -> FindingId.NETWORK.found(
                        "the round trip from %s to the provider takes %s ms, of that host's mean latency of %s ms; it made %s of the %s calls/s"
                                .formatted(
                                        cell.driverHost(share),
                                        figure(roundTrip),
                                        figure(mean),
                                        figure(own.throughput()),
                                        figure(cell.traffic().throughput())),
                        "move that host nearer, or raise concurrency to keep the provider busy across the delay"));
    }

    private static Stream<Finding> full(Evidence cell, String host) {
        double busy = cell.hostMean(host, record -> Objects.requireNonNullElse(record.linkBusy(), 0.0));
        return when(
                busy >= SATURATED,
                () -> FindingId.NETWORK.found(
                        "a link of " + host + " carried " + percent(busy) + " of its speed",
                        "use a smaller payload, a faster link or more hosts"));
    }

    private static Stream<Finding> lossy(Evidence cell, String host) {
        double resent = (double) cell.hostTotal(host, HostRecord::segmentsResent)
                / Math.max(1000, cell.hostTotal(host, HostRecord::segmentsSent));
        return when(
                resent >= LOSSY,
                () -> FindingId.NETWORK.found(
                        host + " had to send " + percent(resent) + " of its TCP segments again",
                        "the path drops packets, as a full link does; lower payload or concurrency, or mend the link"));
    }
}
