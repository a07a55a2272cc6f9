package rpcbench.model.watch;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Map;
import java.util.Optional;
import rpcbench.core.Words;

/**
 * A service's counters at one moment. A figure that could not be read is absent.
 *
 * @param second from the start of the window
 */
public record ServiceReading(double second, Map<Figure, Double> figures) {
    /** Times, counts and allocated bytes are running totals. The others are levels. */
    public enum Figure {
        CPU_SECONDS,
        /** The time for which threads were ready to run but had no core, added up over the threads. */
        CPU_WAIT_SECONDS,
        /** How many it may use. A CPU quota can make that a fraction. */
        CORES,
        /** From 0 to 1, how much of the CPU that it may use it is using, as its own metrics say. */
        CPU_SHARE,
        /** From 0 to 1, how busy all programs have kept the cores of its host since the reading before. */
        HOST_CPU_SHARE,
        RESIDENT_BYTES,
        THREADS,
        OPEN_FILES,
        PAGE_FAULTS,
        GC_SECONDS,
        GC_COUNT,
        JIT_SECONDS,
        HEAP_BYTES,
        /** What the last collection left in the heap. ZGC and Shenandoah do not say. */
        HEAP_AFTER_GC_BYTES,
        ALLOCATED_BYTES;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    public Optional<Double> get(Figure figure) {
        return Optional.ofNullable(figures.get(figure));
    }
}
