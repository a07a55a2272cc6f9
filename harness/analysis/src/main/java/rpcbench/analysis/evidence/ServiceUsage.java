package rpcbench.analysis.evidence;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;

/** What a watched service used and did, over one window or several. */
public record ServiceUsage(List<ServiceWatch> windows) {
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
            @Nullable Double waiting) {}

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
        return windows.stream()
                .flatMap(window -> window.readings().stream())
                .flatMap(reading -> reading.get(figure).stream())
                .max(Comparator.naturalOrder());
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

    /**
     * The pools that serve requests, the busiest first. Timers and other background threads are often found waiting too,
     * and are told apart by how little CPU they use.
     */
    public List<PoolUsage> servingPools() {
        List<PoolState> states = steadyDumps().stream()
                .flatMap(sample -> sample.pools().stream())
                .toList();
        double allCpu = cpuSeconds(states);
        return states.stream().collect(groupingBy(PoolState::name, TreeMap::new, toList())).values().stream()
                .filter(own -> {
                    boolean single = own.stream().allMatch(state -> state.threads() == 1);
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
                                : mean(own, gauge -> Objects.requireNonNullElse(gauge.waiting(), 0.0))))
                .sorted(Comparator.comparingDouble(pool -> -pool.busy() / pool.max()))
                .toList();
    }

    public List<String> notes() {
        return windows.stream()
                .flatMap(window -> window.notes().stream())
                .distinct()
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
