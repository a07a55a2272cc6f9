package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A range that holds the true value with the stated confidence. In JSON, {@code [low, high]}. */
public record Interval(double low, double high) {
    /** An interval that reaches further than this factor from its figure says nothing, and is left out. */
    private static final double WIDEST = 4;

    /** Every interval of a measured figure is made here, from a margin of its noise. It is absent if the noise is not known. */
    static @Nullable Interval around(double value, double margin) {
        return Double.isFinite(value * Math.exp(margin))
                ? new Interval(value / Math.exp(margin), value * Math.exp(margin))
                : null;
    }

    /** The same, and absent too if it is too wide, or around nothing. */
    static @Nullable Interval ifInformative(double value, double margin) {
        return value > 0 && Math.exp(margin) <= WIDEST ? around(value, margin) : null;
    }

    @JsonValue
    public List<Double> bounds() {
        return List.of(low, high);
    }
}
