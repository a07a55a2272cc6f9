package rpcbench.analysis.versus;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.SampledStack.Figure;

/**
 * A method that costs the new build more for each call.
 *
 * @param caller the service's own method that calls it most, if there is one
 */
public record Cause(
        String method,
        Figure figure,
        double old,
        @JsonProperty("new") double next,
        @Nullable String caller) {
    @JsonProperty
    public String unit() {
        return figure.unit();
    }
}
