package rpcbench.analysis.evidence;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.analysis.evidence.PoolUsage.Place;

/**
 * One part of the mean call's time. By Little's law, it is the number of threads that were found there, divided by the throughput.
 *
 * @param what where in that tier the time goes, in words
 */
public record CallTime(String tier, String what, double millis) {
    /** Smaller parts are within the noise of the thread dumps. */
    private static final double SMALLEST_SHARE = 0.01;

    /** In the order of the tiers. Empty if no thread dump shows a call. */
    public static List<CallTime> of(Chain chain) {
        double total = chain.perCall(1e3 * chain.callsInFlight()).orElse(0.0);
        if (total == 0 || chain.entry().places().isEmpty()) {
            return List.of();
        }
        List<CallTime> parts = new ArrayList<>();
        divide(chain, List.of(chain.entry()), total, parts);
        Map<List<String>, Double> sums = new LinkedHashMap<>();
        parts.forEach(part -> sums.merge(List.of(part.tier, part.what), part.millis, Double::sum));
        return sums.entrySet().stream()
                .filter(sum -> sum.getValue() >= SMALLEST_SHARE * total)
                .map(sum -> new CallTime(sum.getKey().get(0), sum.getKey().get(1), sum.getValue()))
                .toList();
    }

    /** Divides the time that a call spends in the last tier of the path. */
    private static void divide(Chain chain, List<ServiceUsage> path, double millis, List<CallTime> parts) {
        ServiceUsage tier = path.get(path.size() - 1);
        if (tier.threadDumps() == 0) {
            parts.add(new CallTime(tier.name(), "all of its work", millis));
            return;
        }
        double busy = tier.places().stream().mapToDouble(Place::threads).sum();
        double calls = Math.max(busy, chain.callsIn(tier));
        parts.add(new CallTime(tier.name(), "in a queue or on the network", millis * (calls - busy) / calls));
        List<CallTime> further = new ArrayList<>();
        for (Place place : tier.places()) {
            double share = millis * place.threads() / calls;
            Optional<ServiceUsage> called = chain.calledFrom(tier, place).filter(next -> !path.contains(next));
            if (called.isPresent()) {
                List<ServiceUsage> longer = new ArrayList<>(path);
                longer.add(called.get());
                divide(chain, longer, share, further);
            } else {
                parts.add(new CallTime(tier.name(), describe(chain, tier, place), share));
            }
        }
        parts.addAll(further);
    }

    private static String describe(Chain chain, ServiceUsage tier, Place place) {
        return switch (place.activity()) {
            case RUNNING -> "running";
            case LOCK -> "waiting for a lock in " + place.ownMethod();
            case NETWORK ->
                "waiting for " + chain.serverOf(tier, place).orElse("the network") + " in " + place.ownMethod();
            case WAITING ->
                place.pool() == null
                        ? "waiting in " + place.ownMethod()
                        : "waiting for a connection from " + place.pool().library();
        };
    }
}
