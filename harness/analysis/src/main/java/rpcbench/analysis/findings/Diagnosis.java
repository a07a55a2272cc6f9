package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.SATURATED;
import static rpcbench.core.Units.figure;
import static rpcbench.core.Units.percent;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Chain;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.PoolUsage.Place;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.model.watch.PoolState.Activity;
import rpcbench.model.watch.ServiceReading.Figure;

/**
 * Why a user's own service is slow. Every tier in front of a bottleneck fills up too, so this follows the waits from tier to
 * tier, and names only the one where they end.
 */
public final class Diagnosis {
    private final Chain chain;
    private final List<TierLimits> tiers;

    private Diagnosis(Chain chain) {
        this.chain = chain;
        tiers = chain.tiers().stream().map(tier -> new TierLimits(chain, tier)).toList();
    }

    public static Stream<Finding> find(Evidence cell) {
        return Chain.of(cell).stream().flatMap(chain -> new Diagnosis(chain).findings());
    }

    /** The limit and what to do about it, or that there is none, or why that is not known. Empty unless the service was watched. */
    public static Optional<String> sentence(Evidence cell) {
        return Chain.of(cell).map(chain -> new Diagnosis(chain).sentence());
    }

    private String sentence() {
        List<String> unseen = unseen();
        return findings()
                .filter(finding -> finding.id().kind() == FindingId.Kind.LIMIT)
                .findFirst()
                .map(limit -> (limit.tier() == null ? capitalized(limit.evidence()) : limit.evidence()) + ". "
                        + capitalized(limit.advice()) + ".")
                .orElse(
                        unseen.isEmpty()
                                ? "No limit was found in the " + (chain.hasSeveralTiers() ? "chain" : "service")
                                        + " at this load."
                                : "Whether the service is at a limit is not known: " + String.join("; ", unseen) + ".");
    }

    private Stream<Finding> findings() {
        Stream<Finding> main = sharedCores()
                .map(Stream::of)
                .orElseGet(() -> bottleneck()
                        .map(TierLimits::findings)
                        .orElseGet(() -> lastOnPath(tiers.get(0)).findings()));
        return Stream.concat(main, tiers.stream().flatMap(TierLimits::jvmFindings));
    }

    /** Of the tiers that are full for a reason of their own, one that is out of CPU or has a lock; else the smallest pool. */
    private Optional<TierLimits> bottleneck() {
        return tiers.stream()
                .filter(tier -> tier.isFull()
                        && (tier.isFullOfItsOwnWork()
                                || path(tier).stream().skip(1).noneMatch(TierLimits::isFull)))
                .min(Comparator.comparingDouble(tier -> tier.isFullOfItsOwnWork() ? 0 : tier.fullPoolSize()));
    }

    private TierLimits lastOnPath(TierLimits first) {
        List<TierLimits> path = path(first);
        return path.stream()
                .filter(tier -> tier.usage().threadDumps() > 0)
                .reduce((caller, called) -> called)
                .orElse(first);
    }

    /** A tier, the one that it mostly waits for, and so on. */
    private List<TierLimits> path(TierLimits first) {
        List<TierLimits> path = new ArrayList<>();
        for (Optional<TierLimits> next = Optional.of(first);
                next.isPresent() && !path.contains(next.get());
                next = next.get()
                        .mostlyWaitsFor()
                        .map(tier -> tiers.get(chain.tiers().indexOf(tier)))) {
            path.add(next.get());
        }
        return path;
    }

    /** Tiers that fill one host's cores together are all slow, and any of their pools may then be full. */
    private Optional<Finding> sharedCores() {
        List<TierLimits> local = tiers.stream()
                .filter(tier -> !tier.usage().hasOnlyMetrics())
                .sorted(Comparator.comparingDouble(tier -> -tier.usage().workingCores()))
                .toList();
        double cores = local.stream()
                .mapToDouble(tier -> tier.usage().peak(Figure.CORES).orElse(0.0))
                .max()
                .orElse(0);
        double generator = chain.cell().targetIsLocal() ? chain.cell().traffic().cpuCores() : 0;
        double working =
                local.stream().mapToDouble(tier -> tier.usage().workingCores()).sum();
        // A compiler takes cores from the calls too, but it is no limit of the chain unless they use much of the rest.
        double used =
                local.stream().mapToDouble(tier -> tier.usage().usedCores()).sum();
        boolean fillsCores = used + generator >= SATURATED * cores && working >= cores / 2;
        if (local.size() < 2 || !(fillsCores || (used >= cores / 2 && working >= cores / 4 && lacksOnlyCpu()))) {
            return Optional.empty();
        }
        return Optional.of(local.get(0)
                .outOfCpu("; the rest goes to "
                        + local.stream()
                                .skip(1)
                                .map(tier -> tier.usage().name() + " ("
                                        + figure(tier.usage().usedCores()) + ")")
                                .collect(Collectors.joining(", "))
                        + (generator > 0 ? " and the generator (" + figure(generator) + ")" : "")));
    }

    /** Whether the host's CPU is full, and no pool, lock or wait outside the chain explains why the load is held back. */
    private boolean lacksOnlyCpu() {
        double waiting = chain.tiers().stream()
                .flatMap(tier -> tier.places().stream()
                        .filter(place -> place.activity() != Activity.RUNNING
                                && chain.calledFrom(tier, place).isEmpty()))
                .mapToDouble(Place::threads)
                .sum();
        return chain.entry().mean(Figure.HOST_CPU_SHARE).orElse(0.0) >= SATURATED
                && chain.holdsLoadBack()
                && chain.entry().threadDumps() > 0
                && waiting < chain.callsInFlight() / 2
                && tiers.stream().noneMatch(TierLimits::isFull);
    }

    /** What could hide a limit. */
    private List<String> unseen() {
        List<String> unseen = new ArrayList<>();
        for (ServiceUsage tier : chain.tiers()) {
            if (tier.threadDumps() == 0 && tier.tier().jvm()) {
                unseen.add("no thread dumps of " + tier.name() + " were taken");
            } else if (tier.threadDumps() == 0 && (tier.hasOnlyMetrics() || tier.equals(chain.entry()))) {
                unseen.add("what " + tier.name() + " waits for cannot be seen");
            }
            if (tier.cpuShare().isEmpty()) {
                unseen.add("the CPU of " + tier.name() + " was not seen");
            } else if (tier.tier().jvm() && tier.rate(Figure.GC_SECONDS).isEmpty()) {
                unseen.add("the GC of " + tier.name() + " was not seen");
            }
            tier.places().stream()
                    .filter(place -> place.activity() == Activity.NETWORK
                            && chain.calledFrom(tier, place).isEmpty())
                    .filter(place -> place.threads() >= chain.callsInFlight() / 10)
                    .map(place -> tier.name() + " waits for "
                            + chain.serverOf(tier, place).orElse("a server") + ", which is not watched")
                    .distinct()
                    .forEach(unseen::add);
        }
        ServiceUsage entry = chain.entry();
        double busy = entry.places().stream().mapToDouble(Place::threads).sum();
        if (entry.threadDumps() > 0 && chain.callsInFlight() >= 2 && busy < chain.callsInFlight() / 2) {
            unseen.add("most calls in flight were on none of its threads");
        }
        entry.mean(Figure.HOST_CPU_SHARE)
                .filter(share -> share >= SATURATED)
                .ifPresent(share -> unseen.add("its host's CPU was " + percent(share) + " busy"));
        return unseen;
    }

    private static String capitalized(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
