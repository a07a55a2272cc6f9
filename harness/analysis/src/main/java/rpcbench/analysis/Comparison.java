package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import org.jspecify.annotations.Nullable;

/**
 * Two cells, by their indexes.
 *
 * @param throughput a's over b's
 * @param p99 a's over b's, where the lower wins; only between cells with the same driver, since tails differ by driver
 */
public record Comparison(
        int a,
        int b,
        @JsonUnwrapped Ratio throughput,
        @Nullable Ratio p99) {
    public Comparison inverse() {
        return new Comparison(b, a, throughput.inverse(), p99 == null ? null : p99.inverse());
    }
}
