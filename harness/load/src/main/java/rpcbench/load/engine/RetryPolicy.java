package rpcbench.load.engine;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Settings;

/**
 * How long a request may take, and when it is tried again.
 *
 * @param attemptNanos the time-out of each attempt
 */
record RetryPolicy(int retries, long attemptNanos) {
    private static final Set<FailureKind> NO_ANSWER =
            EnumSet.of(FailureKind.TIMEOUT, FailureKind.CONNECT_TIMEOUT, FailureKind.RESET, FailureKind.REFUSED);

    /** Below the longest latency that a histogram can hold. */
    private static final long MAX_NANOS = Duration.ofHours(3).toNanos();

    static RetryPolicy of(Settings settings) {
        return new RetryPolicy(
                settings.driverRetries(), settings.driverTimeout().toNanos());
    }

    /** A server that answered, even with an error or a rejection, is not asked again. */
    static boolean allowsRetryAfter(FailureKind kind) {
        return NO_ANSWER.contains(kind);
    }

    /** The deadline of a request with all its attempts, from when it was due. */
    long requestNanos() {
        return Math.min(attemptNanos * (retries + 1), MAX_NANOS);
    }
}
