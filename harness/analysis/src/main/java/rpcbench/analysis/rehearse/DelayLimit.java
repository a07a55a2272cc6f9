package rpcbench.analysis.rehearse;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.findings.Diagnosis;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.Units;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.rehearse.DelayEvent;

/** Says what ran out in a service while one of its dependencies was slow. */
public final class DelayLimit {
    /** Only a delay of at least this share of the bound can break the objective with no queue. */
    private static final double MOST_OF_THE_BOUND = 0.6;

    private static final Set<FindingId> POOLS = Set.of(FindingId.CLIENT_POOL, FindingId.PROVIDER_WORKERS);
    private static final Set<FindingId> OTHER_LIMITS =
            Set.of(FindingId.PROVIDER_LOCK, FindingId.PROVIDER_CPU, FindingId.GC);

    private DelayLimit() {}

    /** One or two sentences. Empty if no delay broke the objective. */
    public static Optional<String> of(Rehearsal rehearsal, DelaySearch search) {
        return search.worst()
                .map(delay -> watched(rehearsal, delay, POOLS)
                        .or(() -> connections(rehearsal, delay))
                        .or(() -> watched(rehearsal, delay, OTHER_LIMITS))
                        .orElseGet(() -> withoutQueue(rehearsal, search, delay)));
    }

    /** By Little's law, connections that each wait for one reply all the time give one reply for each delay. */
    private static Optional<String> connections(Rehearsal rehearsal, Delay delay) {
        DelayEvent event = delay.event();
        int open = event.traffic().connections();
        double busy = event.traffic().replies() / event.delayedSeconds() * delay.millis() / 1e3;
        CallTally calls = CallTally.sum(delay.timeline().between(0, CallTimeline.slicesIn(event.delayedSeconds())));
        boolean queued = event.waitingCalls() > 2L * open
                || (calls.failed() > 0 && rehearsal.rate() * delay.millis() / 1e3 > open);
        return Optional.of(
                        "What ran out first: its %s to %s, or the threads that use them. It opened no more, while %s."
                                .formatted(
                                        Units.plural(open, "connection"),
                                        event.setup().dependency(),
                                        event.waitingCalls() > open
                                                ? Units.count(event.waitingCalls()) + " calls were under way"
                                                : "calls failed"))
                .filter(text -> queued && busy > 0.3 * open && busy < 1.2 * open);
    }

    /** What its counters and thread dumps show to be full. Waiting for the dependency is no news. */
    private static Optional<String> watched(Rehearsal rehearsal, Delay delay, Set<FindingId> resources) {
        Settings callers = rehearsal.settings().withRate(Optional.empty()).with(Keys.CONCURRENCY, (int)
                Math.max(1, Math.min(Concurrency.LIMIT, wanted(rehearsal, delay))));
        Evidence evidence = new Evidence(rehearsal.run(), callers, List.of(delay.trial()));

        return Diagnosis.find(evidence)
                .filter(finding -> resources.contains(finding.id()))
                .findFirst()
                .map(finding -> "What ran out first: " + finding.evidence() + ".");
    }

    /** A service that rejects calls has fewer under way than want to be. */
    private static double wanted(Rehearsal rehearsal, Delay delay) {
        return Math.max((double) delay.event().waitingCalls(), rehearsal.rate() * delay.millis() / 1e3);
    }

    private static String withoutQueue(Rehearsal rehearsal, DelaySearch search, Delay delay) {
        double latency = search.tries().stream()
                .filter(each -> search.toleratedMillis().equals(Optional.of(each.millis())))
                .mapToDouble(each -> CallTally.sum(each.timeline().slices()).meanMillis())
                .min()
                .orElse(0);
        return latency
                        >= MOST_OF_THE_BOUND
                                * Math.min(search.boundMillis(), (double)
                                        rehearsal.settings().driverTimeout().toMillis())
                ? "Only time ran out: calls wait for the dependency, and that alone makes them too slow."
                : "What ran out is not known. %s under way at the end of a delay of %s ms."
                        .formatted(
                                delay.event().waitingCalls() == 1
                                        ? "1 call was"
                                        : Units.count(delay.event().waitingCalls()) + " calls were",
                                Units.figure(delay.millis()));
    }
}
