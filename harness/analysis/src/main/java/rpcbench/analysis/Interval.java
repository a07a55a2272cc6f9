package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A range that holds the true value with the stated confidence. In JSON, {@code [low, high]}. */
public record Interval(double low, double high) {
    /** An interval that reaches further than this factor from its figure says nothing, and is left out. */
    static final double WIDEST = 4;

    /** From the value over the factor to the value times it; absent if that is too wide. */
    static @Nullable Interval around(double value, double factor) {
        return factor <= WIDEST ? new Interval(value / factor, value * factor) : null;
    }

    @JsonValue
    public List<Double> bounds() {
        return List.of(low, high);
    }
}
