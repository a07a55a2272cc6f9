package rpcbench.model;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.process.control.Sample;

/**
 * What one JVM did during one trial.
 *
 * @param window taken at the window's start, each second, and at its end
 * @param trialCalls calls that ended between the start of the trial and the end of its drain
 * @param trialFailures how those calls failed, as a consumer saw it
 * @param trialRejected tasks that a provider's full queue turned away in that time
 * @param trialRetries a consumer's further attempts in that time; absent if it has never made one
 */
public record ProcessRecord(
        String name,
        Role role,
        String host,
        List<Sample> window,
        long residentBytes,
        long trialCalls,
        Map<FailureKind, Long> trialFailures,
        long trialRejected,
        @Nullable Long trialRetries) {
    public ProcessRecord(
            String name,
            Role role,
            String host,
            List<Sample> window,
            long residentBytes,
            long trialCalls,
            Map<FailureKind, Long> trialFailures,
            long trialRejected) {
        this(name, role, host, window, residentBytes, trialCalls, trialFailures, trialRejected, null);
    }

    /** How much a counter grew over the window. */
    public long grew(ToLongFunction<Sample> counter) {
        return counter.applyAsLong(last()) - counter.applyAsLong(window.get(0));
    }

    /** A trial that was rebuilt from its journal has no total, so its samples are used. */
    public long retries() {
        if (trialRetries != null) {
            return trialRetries;
        }
        return window.isEmpty()
                ? 0
                : grew(sample -> Objects.requireNonNullElse(sample.calls().retries(), 0L));
    }

    public Sample last() {
        return window.get(window.size() - 1);
    }

    public double seconds() {
        return grew(Sample::atNanos) / 1e9;
    }
}
