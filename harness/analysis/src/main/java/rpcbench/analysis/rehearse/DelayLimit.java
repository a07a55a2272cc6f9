package rpcbench.analysis.rehearse;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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

    private DelayLimit() {}

    /** One or two sentences. Empty if no delay broke the objective. */
    public static Optional<String> of(Rehearsal rehearsal, DelaySearch search) {
        return search.worst()
                .map(delay -> Stream.of(connections(rehearsal, delay), watched(rehearsal, delay))
                        .flatMap(Optional::stream)
                        .reduce((first, second) -> first + " " + second)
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
        return Optional.of("Its %s to %s ran out first: it opened no more, while %s under way."
                        .formatted(
                                Units.plural(open, "connection"),
                                event.setup().dependency(),
                                event.waitingCalls() > open
                                        ? Units.count(event.waitingCalls()) + " calls were"
                                        : "calls failed and others were"))
                .filter(text -> queued && busy > 0.3 * open && busy < 1.2 * open);
    }

    /** What its counters and thread dumps show to be full. Waiting for the dependency is no news. */
    private static Optional<String> watched(Rehearsal rehearsal, Delay delay) {
        Settings callers = rehearsal.settings().withRate(Optional.empty()).with(Keys.CONCURRENCY, (int)
                Math.max(1, Math.min(Concurrency.LIMIT, wanted(rehearsal, delay))));
        Evidence evidence = new Evidence(rehearsal.run(), callers, List.of(delay.trial()));
        Set<FindingId> resources = EnumSet.of(
                FindingId.CLIENT_POOL,
                FindingId.PROVIDER_WORKERS,
                FindingId.PROVIDER_LOCK,
                FindingId.PROVIDER_CPU,
                FindingId.GC);
        return Diagnosis.find(evidence)
                .filter(finding -> resources.contains(finding.id()))
                .findFirst()
                .map(finding -> "What was full: " + finding.evidence() + ".");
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
