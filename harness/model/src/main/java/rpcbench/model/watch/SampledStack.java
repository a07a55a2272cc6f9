package rpcbench.model.watch;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import rpcbench.core.Words;

/**
 * What a profiler counted in one stack.
 *
 * @param frames the outermost first: the service's own methods, and the first method of each library that is entered
 * @param amount what the samples stand for, in the figure's unit
 */
public record SampledStack(Figure figure, List<String> frames, long samples, double amount) {
    /** What was counted. */
    public enum Figure {
        CPU("\u00b5s"),
        ALLOCATION("bytes"),
        /** For a socket, a lock, a pool or a timer. A wait for the next request is not counted. */
        WAIT("\u00b5s");

        private final String unit;

        Figure(String unit) {
            this.unit = unit;
        }

        public String unit() {
            return unit;
        }

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }
}
