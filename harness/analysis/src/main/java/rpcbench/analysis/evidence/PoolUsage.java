package rpcbench.analysis.evidence;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.PoolState.Activity;

/**
 * What the threads of one pool did, as means over all thread dumps.
 *
 * @param threads the size of the pool
 * @param places where its busy threads were, the most common first
 */
public record PoolUsage(String name, double threads, double busy, List<Place> places) {
    private static final int MAX_PLACES = 10;

    /**
     * Where some threads were. With a lock, it counts those that waited for one and the same lock.
     *
     * @param caller the nearest method of the service's own code, if that is not {@code method}
     */
    public record Place(
            Activity activity, String method, @Nullable String caller, double threads) {}

    /** @param dumps how many there were, with those in which the pool did nothing */
    static PoolUsage of(List<PoolState> states, int dumps) {
        Map<Place, Integer> totals = new HashMap<>();
        for (PoolState state : states) {
            Set<Place> seen = new HashSet<>();
            for (PoolState.Group group : state.busy()) {
                Place place = new Place(group.activity(), group.method(), group.caller(), 0);
                // Groups come largest first. A second one at the same place waits for another lock.
                if (seen.add(place)) {
                    totals.merge(place, group.threads(), Integer::sum);
                }
            }
        }
        return new PoolUsage(
                states.get(0).name(),
                states.stream().mapToInt(PoolState::threads).average().orElseThrow(),
                states.stream().mapToDouble(PoolState::busyThreads).sum() / dumps,
                totals.entrySet().stream()
                        .map(total -> new Place(
                                total.getKey().activity(),
                                total.getKey().method(),
                                total.getKey().caller(),
                                total.getValue() / (double) dumps))
                        .sorted(Comparator.<Place>comparingDouble(place -> -place.threads())
                                .thenComparing(Place::toString))
                        .toList());
    }

    public double threadsThat(Predicate<Activity> activity) {
        return places.stream()
                .filter(place -> activity.test(place.activity()))
                .mapToDouble(Place::threads)
                .sum();
    }

    public Optional<Place> mostCommon(Predicate<Activity> activity) {
        return places.stream().filter(place -> activity.test(place.activity())).findFirst();
    }

    /** Short enough to show. */
    public PoolUsage withCommonPlacesOnly() {
        return new PoolUsage(
                name, threads, busy, places.stream().limit(MAX_PLACES).toList());
    }
}
