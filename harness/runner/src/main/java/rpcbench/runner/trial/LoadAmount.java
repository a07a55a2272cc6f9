package rpcbench.runner.trial;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How much load to make: a window, or a number of requests.
 *
 * @param sleeps false to skip the workload's sleeps
 */
public record LoadAmount(
        Duration leadIn,
        @Nullable Duration window,
        @Nullable Integer requests,
        boolean sleeps,
        long seed) {
    public static LoadAmount requests(int count, long seed) {
        return new LoadAmount(Duration.ZERO, null, count, true, seed);
    }

    public static LoadAmount window(Duration length, long seed) {
        return new LoadAmount(Duration.ZERO, length, null, true, seed);
    }

    public LoadAmount withoutSleeps() {
        return new LoadAmount(leadIn, window, requests, false, seed);
    }
}
