package rpcbench.model;

import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import rpcbench.wire.FailureKind;
import rpcbench.wire.control.Sample;

/**
 * What one JVM did during one trial.
 *
 * @param window taken at the window's start, each second, and at its end
 * @param trialCalls calls that ended between the start of the trial and the end of its drain
 * @param trialFailures how those calls failed, as a consumer saw it
 * @param trialRejected tasks that a provider's full queue turned away in that time
 */
public record ProcessRecord(
        String name,
        Role role,
        String host,
        List<Sample> window,
        long residentBytes,
        long trialCalls,
        Map<FailureKind, Long> trialFailures,
        long trialRejected) {
    /** How much a counter grew over the window. */
    public long grew(ToLongFunction<Sample> counter) {
        return counter.applyAsLong(last()) - counter.applyAsLong(window.get(0));
    }

    public Sample last() {
        return window.get(window.size() - 1);
    }

    public double seconds() {
        return grew(Sample::atNanos) / 1e9;
    }
}
