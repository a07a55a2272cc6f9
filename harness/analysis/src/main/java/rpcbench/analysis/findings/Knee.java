package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.millis;
import static rpcbench.core.Units.figure;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadResult;

/** Load that only adds latency. */
final class Knee {
    /** An open loop that gets less than this share of its rate back is not keeping up. */
    static final double KEEPING_UP = 0.95;

    /** As a share of the window. A loop that only just fails to keep up has a mean wait of over twice this. */
    private static final double LONG_WAIT = 0.01;

    private static final double MORE_LOAD = 1.3;
    private static final double NO_GAIN = 1.1;
    private static final double SLOWER = 1.2;

    private Knee() {}

    static Stream<Finding> find(Evidence cell, List<Evidence> others) {
        Stream<Finding> swept = Stream.of(Keys.CONCURRENCY, Keys.PIPELINE, Keys.CONSUMERS)
                .flatMap(key -> others.stream()
                        .filter(other -> isBelowKnee(other, cell, key))
                        .sorted(Comparator.comparing(other -> other.settings().get(key)))
                        .map(other -> FindingId.PAST_KNEE.found(
                                "raising %s from %d to %d took throughput from %s to %s calls/s, and mean latency from %s to %s"
                                        .formatted(
                                                key.name(),
                                                other.settings().get(key),
                                                cell.settings().get(key),
                                                figure(other.traffic().throughput()),
                                                figure(cell.traffic().throughput()),
                                                millis(other.meanLatencyNanos()),
                                                millis(cell.meanLatencyNanos())),
                                "keep " + key.name() + " near "
                                        + other.settings().get(key) + ": more only waits in a queue")));
        return Stream.concat(swept, overloaded(cell));
    }

    private static boolean isBelowKnee(Evidence other, Evidence cell, Key<Integer> key) {
        Settings settings = cell.settings();
        return !settings.isOpenLoop()
                && settings.get(key) >= MORE_LOAD * other.settings().get(key)
                && other.settings().withText(key, settings.text(key)).equals(settings)
                && other.meanLatencyNanos() > 0
                && cell.traffic().throughput() <= NO_GAIN * other.traffic().throughput()
                && cell.meanLatencyNanos() >= SLOWER * other.meanLatencyNanos();
    }

    /**
     * Whether an open loop fell behind. Failures and random arrivals also keep throughput under the rate, so requests must have
     * waited for longer than a late timer explains.
     */
    static boolean backlogGrows(Evidence cell) {
        double wait = cell.meanNanos(LoadResult.Detail::waitNanos);
        boolean queueing = cell.failed(FailureKind.UNSENT) > 0
                || (wait > cell.meanLatencyNanos() / 2 && wait / 1e9 > LONG_WAIT * cell.windowSeconds());
        return queueing
                && cell.settings()
                        .get(Keys.RATE)
                        .filter(rate -> cell.traffic().throughput() < KEEPING_UP * rate)
                        .isPresent();
    }

    private static Stream<Finding> overloaded(Evidence cell) {
        double throughput = cell.traffic().throughput();
        return cell.settings().get(Keys.RATE).filter(rate -> throughput > 0 && backlogGrows(cell)).stream()
                .map(rate -> FindingId.PAST_KNEE.found(
                        "%s requests/s were due and %s came back, so the backlog, and with it latency, grows with the length of the trial"
                                .formatted(figure(rate), figure(throughput)),
                        "lower rate until throughput equals it"));
    }
}
