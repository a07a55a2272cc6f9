package rpcbench.analysis.evidence;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.Tier;

/** What a watched service used and did, over one window or several. */
public final class ServiceUsage {
    /** Over a shorter time, the system's CPU clock is too coarse to give a rate. */
    private static final double SHORTEST_SECONDS = 0.2;

    /**
     * The means of one pool that the service's metrics describe.
     *
     * @param connections whether it holds database connections, and not threads
     */
    public record MeteredPool(
            String name,
            boolean connections,
            double busy,
            double max,
            @Nullable Double waiting,
            @Nullable KnownPool kind) {
        /** Zero if it does not say. */
        public double queue() {
            return waiting == null ? 0 : waiting;
        }
    }

    private final List<ServiceWatch> windows;
    private final List<PoolUsage> servingPools;

    public ServiceUsage(List<ServiceWatch> windows) {
        this.windows = windows;
        servingPools = findServingPools();
    }

    public List<ServiceWatch> windows() {
        return windows;
    }

    /** This one, and then the other tiers that were watched beside it. */
    List<ServiceUsage> tiers() {
        Map<String, List<ServiceWatch>> others = windows.stream()
                .flatMap(window -> window.otherTiers().stream())
                .collect(groupingBy(window -> String.valueOf(window.tier().name()), LinkedHashMap::new, toList()));
        return Stream.concat(Stream.of(this), others.values().stream().map(ServiceUsage::new))
                .toList();
    }

    /** As it was during its thread dumps, if it has any. */
    public Tier tier() {
        return windows.stream()
                .filter(window -> !window.threads().isEmpty())
                .findFirst()
                .orElse(windows.get(windows.size() - 1))
                .tier();
    }

    /** For use in a sentence. */
    public String name() {
        return Objects.requireNonNullElse(tier().name(), "the service");
    }

    public boolean runsOnSpring() {
        return tier().spring();
    }

    /** Only a process that is watched by its pid has a count of page faults. */
    public boolean hasOnlyMetrics() {
        return peak(Figure.PAGE_FAULTS).isEmpty() && threadDumps() == 0;
    }

    /** From 0 to 1, how much of the CPU that it may use it did use. */
    public Optional<Double> cpuShare() {
        return rate(Figure.CPU_SECONDS)
                .flatMap(used -> peak(Figure.CORES).map(cores -> used / cores))
                .or(() -> mean(Figure.CPU_SHARE));
    }

    /** Zero if that is not known. */
    public double usedCores() {
        return rate(Figure.CPU_SECONDS).orElse(0.0);
    }

    /** The cores that it used, without its compiler's. */
    public double workingCores() {
        return Math.max(0, usedCores() - rate(Figure.JIT_SECONDS).orElse(0.0));
    }

    /** How much a running total grew in a second. For a time in seconds, that is a share of one core. */
    public Optional<Double> rate(Figure figure) {
        double growth = 0;
        double seconds = 0;
        for (ServiceWatch window : windows) {
            List<ServiceReading> readings = window.readings().stream()
                    .filter(reading -> reading.get(figure).isPresent())
                    .toList();
            for (int i = 1; i < readings.size(); i++) {
                double step = readings.get(i).get(figure).orElseThrow()
                        - readings.get(i - 1).get(figure).orElseThrow();
                // A total that falls was reset by a restart.
                if (step >= 0) {
                    growth += step;
                    seconds += readings.get(i).second() - readings.get(i - 1).second();
                }
            }
        }
        return seconds < SHORTEST_SECONDS ? Optional.empty() : Optional.of(growth / seconds);
    }

    public Optional<Double> peak(Figure figure) {
        return levels(figure).stream().max(Comparator.naturalOrder());
    }

    public Optional<Double> mean(Figure figure) {
        return Optional.of(levels(figure))
                .filter(levels -> !levels.isEmpty())
                .map(levels -> mean(levels, Double::doubleValue));
    }

    public Optional<Double> allocatedBytesPerSecond() {
        List<Double> rates = windows.stream()
                .map(ServiceWatch::allocatedBytesPerSecond)
                .filter(Objects::nonNull)
                .toList();
        return rates.isEmpty() ? rate(Figure.ALLOCATED_BYTES) : Optional.of(mean(rates, Double::doubleValue));
    }

    /** How many thread dumps the pools' figures come from. */
    public int threadDumps() {
        return steadyDumps().size();
    }

    /** The pools that serve requests, the busiest first. */
    public List<PoolUsage> servingPools() {
        return servingPools;
    }

    /** Where the busy threads of those pools were, the most common first. */
    public List<PoolUsage.Place> places() {
        return servingPools.stream()
                .flatMap(pool -> pool.places().stream())
                .sorted(Comparator.comparingDouble(place -> -place.threads()))
                .toList();
    }

    /** For each thread dump, how many threads were in such groups. */
    public List<Integer> threadsInEachDump(Predicate<PoolState.Group> wanted) {
        return steadyDumps().stream()
                .map(dump -> dump.pools().stream()
                        .flatMap(pool -> pool.busy().stream())
                        .filter(wanted)
                        .mapToInt(PoolState.Group::threads)
                        .sum())
                .toList();
    }

    /** Timers and other background threads are often found waiting too, and are told apart by how little CPU they use. */
    private List<PoolUsage> findServingPools() {
        List<PoolState> states = steadyDumps().stream()
                .flatMap(sample -> sample.pools().stream())
                .toList();
        double allCpu = cpuSeconds(states);
        return states.stream().collect(groupingBy(PoolState::name, TreeMap::new, toList())).values().stream()
                .filter(own -> {
                    boolean single = own.stream().allMatch(state -> state.threads() == 1);
                    if (own.stream()
                            .anyMatch(state -> (state.name().equals(PoolState.VIRTUAL) && state.threads() > 0)
                                    || (state.kind() != null && state.kind() != KnownPool.SPRING_EXECUTOR))) {
                        return true;
                    }
                    return allCpu == 0 ? !single : cpuSeconds(own) / allCpu >= (single ? 0.25 : 0.03);
                })
                .map(own -> PoolUsage.of(own, threadDumps()))
                .sorted(Comparator.comparingDouble(pool -> -pool.busy()))
                .toList();
    }

    /** The fullest first. */
    public List<MeteredPool> meteredPools() {
        return windows.stream()
                .flatMap(window -> window.gauges().stream())
                .collect(groupingBy(gauge -> gauge.name() + gauge.connections(), TreeMap::new, toList()))
                .values()
                .stream()
                .map(own -> new MeteredPool(
                        own.get(0).name(),
                        own.get(0).connections(),
                        mean(own, ServiceWatch.PoolGauge::busy),
                        mean(own, ServiceWatch.PoolGauge::max),
                        own.get(0).waiting() == null
                                ? null
                                : mean(own, gauge -> Objects.requireNonNullElse(gauge.waiting(), 0.0)),
                        own.get(0).kind()))
                .sorted(Comparator.comparingDouble(pool -> -pool.busy() / pool.max()))
                .toList();
    }

    public List<String> notes() {
        return windows.stream()
                .flatMap(window -> window.notes().stream())
                .distinct()
                .toList();
    }

    private List<Double> levels(Figure figure) {
        return windows.stream()
                .flatMap(window -> window.readings().stream())
                .flatMap(reading -> reading.get(figure).stream())
                .toList();
    }

    /** Without the first quarter of each window's dumps, in which pools grow and classes are loaded. */
    private List<ServiceWatch.ThreadSample> steadyDumps() {
        return windows.stream()
                .flatMap(window ->
                        window.threads().stream().skip(window.threads().size() / 4))
                .toList();
    }

    private static double cpuSeconds(List<PoolState> states) {
        return states.stream()
                .mapToDouble(state -> Objects.requireNonNullElse(state.cpuSeconds(), 0.0))
                .sum();
    }

    private static <T> double mean(List<T> items, ToDoubleFunction<T> figure) {
        return items.stream().mapToDouble(figure).average().orElseThrow();
    }
}
