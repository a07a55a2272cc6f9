package rpcbench.analysis.evidence;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.PoolState.Activity;

/**
 * What the threads of one pool did, as means over all thread dumps.
 *
 * @param threads the size of the pool
 * @param places where its busy threads were, the most common first
 */
public record PoolUsage(
        String name,
        double threads,
        double busy,
        List<Place> places,
        @Nullable KnownPool kind) {
    private static final int MAX_PLACES = 10;

    /**
     * A thread's port is read a moment before its stack, and may belong to its step before. So a port counts for a place only if
     * it was seen in this share of the place's sightings.
     */
    private static final double MIN_PORT_SHARE = 0.2;

    /**
     * Where some threads were. With a lock, it counts those that waited for one and the same lock.
     *
     * @param caller the nearest method of the service's own code, if that is not {@code method}
     * @param pool the pool that they waited for a connection from
     * @param port of the server whose reply they waited for, where that is known
     */
    public record Place(
            Activity activity,
            String method,
            @Nullable String caller,
            double threads,
            @Nullable KnownPool pool,
            @Nullable Integer port,
            boolean holdsConnection) {
        Place with(double meanThreads, @Nullable Integer awaited) {
            return new Place(activity, method, caller, meanThreads, pool, awaited, holdsConnection);
        }

        /** The service's own method, as far as there is one. */
        public String ownMethod() {
            return Objects.requireNonNullElse(caller, method);
        }
    }

    /** @param dumps how many there were, with those in which the pool did nothing */
    static PoolUsage of(List<PoolState> states, int dumps) {
        Map<Place, Integer> totals = new HashMap<>();
        Map<Place, Map<Integer, Integer>> ports = new HashMap<>();
        for (PoolState state : states) {
            Set<Place> seen = new HashSet<>();
            for (PoolState.Group group : state.busy()) {
                Place place = new Place(
                        group.activity(),
                        group.method(),
                        group.caller(),
                        0,
                        group.pool(),
                        null,
                        group.holdsConnection() != null);
                // Groups come largest first. A second one at the same place waits for another lock.
                if (seen.add(place) || group.activity() != Activity.LOCK) {
                    totals.merge(place, group.threads(), Integer::sum);
                }
                if (group.port() != null) {
                    ports.computeIfAbsent(place, first -> new HashMap<>())
                            .merge(group.port(), group.threads(), Integer::sum);
                }
            }
        }
        List<Place> places = new ArrayList<>();
        totals.forEach(
                (place, total) -> places.addAll(byPort(place, total, ports.getOrDefault(place, Map.of()), dumps)));
        places.sort(Comparator.<Place>comparingDouble(place -> -place.threads()).thenComparing(Place::toString));
        return new PoolUsage(
                states.get(0).name(),
                states.stream().mapToInt(PoolState::threads).average().orElseThrow(),
                states.stream().mapToDouble(PoolState::busyThreads).sum() / dumps,
                places,
                states.get(states.size() - 1).kind());
    }

    /** Whether it stands for the virtual threads, of which there are as many as there are calls. */
    public boolean isVirtual() {
        return name.equals(PoolState.VIRTUAL);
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
                name, threads, busy, places.stream().limit(MAX_PLACES).toList(), kind);
    }

    private static List<Place> byPort(Place place, int total, Map<Integer, Integer> sightings, int dumps) {
        Map<Integer, Integer> common = new HashMap<>(sightings);
        common.values().removeIf(count -> count < MIN_PORT_SHARE * total);
        double known = common.values().stream().mapToInt(Integer::intValue).sum();
        return common.isEmpty()
                ? List.of(place.with((double) total / dumps, null))
                : common.entrySet().stream()
                        .map(port -> place.with(port.getValue() / known * total / dumps, port.getKey()))
                        .toList();
    }
}
