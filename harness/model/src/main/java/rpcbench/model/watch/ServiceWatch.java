package rpcbench.model.watch;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Extras;
import rpcbench.model.watch.ServiceReading.Figure;

/**
 * What was seen of a service during one window. Every list is in the order of time.
 *
 * @param threads from an inspection: a repeat of the window's load that is not measured, since thread dumps pause a JVM
 * @param gauges the pools that its metrics describe
 * @param allocatedBytesPerSecond from its thread dumps; absent if they were too coarse to tell
 * @param notes what could not be seen, and why
 * @param otherTiers the services behind this one that were watched in the same window
 */
public record ServiceWatch(
        List<ServiceReading> readings,
        List<ThreadSample> threads,
        List<PoolGauge> gauges,
        @Nullable Double allocatedBytesPerSecond,
        List<String> notes,
        Tier tier,
        List<ServiceWatch> otherTiers) {
    public static final Extras.Field<ServiceWatch> FIELD = new Extras.Field<>("service", ServiceWatch.class);

    /** A record that was stored without tiers is of one unnamed service. */
    public ServiceWatch {
        tier = Objects.requireNonNullElse(tier, Tier.UNNAMED);
        otherTiers = Objects.requireNonNullElse(otherTiers, List.of());
    }

    /** One thread dump, without the pools that did nothing. */
    public record ThreadSample(double second, List<PoolState> pools) {}

    /**
     * One pool in one reading of the metrics.
     *
     * @param connections whether it holds database connections, and not threads
     * @param waiting the tasks or callers that wait for it, if it says
     */
    public record PoolGauge(
            double second,
            String name,
            boolean connections,
            double busy,
            double max,
            @Nullable Double waiting,
            @Nullable KnownPool kind) {}

    /**
     * Adds what only the inspection saw. Every figure that this window has stays as it is.
     *
     * @param throughputRatio this window's throughput divided by the inspection's
     */
    public ServiceWatch with(ServiceWatch inspection, double throughputRatio) {
        Set<Figure> known = readings.stream()
                .flatMap(reading -> reading.figures().keySet().stream())
                .collect(Collectors.toSet());
        Stream<ServiceReading> added = inspection.readings.stream()
                .map(reading -> new ServiceReading(
                        reading.second(),
                        reading.figures().entrySet().stream()
                                .filter(figure -> !known.contains(figure.getKey()))
                                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue))))
                .filter(reading -> !reading.figures().isEmpty());
        Double allocated = inspection.allocatedBytesPerSecond;
        return new ServiceWatch(
                Stream.concat(readings.stream(), added)
                        .sorted(Comparator.comparingDouble(ServiceReading::second))
                        .toList(),
                inspection.threads,
                gauges.isEmpty() ? inspection.gauges : gauges,
                allocated == null || !Double.isFinite(throughputRatio) ? null : allocated * throughputRatio,
                Stream.concat(notes.stream(), inspection.notes.stream())
                        .distinct()
                        .toList(),
                inspection.tier,
                otherTiers.stream()
                        .map(own -> inspection.otherTiers.stream()
                                .filter(seen -> Objects.equals(seen.tier.name(), own.tier.name()))
                                .findFirst()
                                .map(seen -> own.with(seen, throughputRatio))
                                .orElse(own))
                        .toList());
    }

    public ServiceWatch withOtherTiers(List<ServiceWatch> others) {
        return new ServiceWatch(readings, threads, gauges, allocatedBytesPerSecond, notes, tier, others);
    }
}
