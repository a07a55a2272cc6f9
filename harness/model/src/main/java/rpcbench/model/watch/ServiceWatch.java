package rpcbench.model.watch;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Extras;

/**
 * What was seen of a service during one window. Every list is in the order of time.
 *
 * @param gauges the pools that its metrics describe
 * @param allocatedBytesPerSecond from its thread dumps; absent if they were too coarse to tell
 * @param notes what could not be seen, and why
 */
public record ServiceWatch(
        List<ServiceReading> readings,
        List<ThreadSample> threads,
        List<PoolGauge> gauges,
        @Nullable Double allocatedBytesPerSecond,
        List<String> notes) {
    public static final Extras.Field<ServiceWatch> FIELD = new Extras.Field<>("service", ServiceWatch.class);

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
            @Nullable Double waiting) {}
}
