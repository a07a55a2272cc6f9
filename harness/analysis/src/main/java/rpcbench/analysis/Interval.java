package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;

/** A range that holds the true value with the stated confidence. In JSON, {@code [low, high]}. */
public record Interval(double low, double high) {
    @JsonValue
    public List<Double> bounds() {
        return List.of(low, high);
    }
}
