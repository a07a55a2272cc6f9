package rpcbench.runner;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import rpcbench.model.plan.Timing;

/**
 * How much load to make.
 *
 * @param sleeps false to skip the workload's sleeps
 */
record LoadAmount(
        Duration leadIn,
        @Nullable Duration window,
        @Nullable Integer requests,
        boolean sleeps,
        long seed) {
    boolean isSoak() {
        return window != null && window.compareTo(Timing.SOAK) >= 0;
    }
}
