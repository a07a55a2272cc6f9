package rpcbench.model;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;

/**
 * What one driver measured in one trial. Counts cover the whole trial; all else covers the window.
 *
 * @param okInWindow correct replies that arrived in the window
 * @param bytesInWindow their size on the wire
 * @param latency of the successful requests that were due in the window, from the moment they were due
 * @param lateNanos how long after the agreed moment the driver started
 * @param cpuCores the CPU that the driver used, where 1 is one core; absent if the trial was too short to tell
 * @param detail what only the built-in generator knows
 */
public record LoadResult(
        double seconds,
        long okInWindow,
        long bytesInWindow,
        long ok,
        Map<FailureKind, Long> errors,
        Latencies latency,
        long lateNanos,
        @Nullable Double cpuCores,
        @Nullable Long notKeptAlive,
        @Nullable Detail detail,
        @Nullable ImportedResult stated) {
    /** Why a load was stopped, when the user pressed Ctrl-C. */
    public static final String INTERRUPTED = "it was interrupted";

    /** One that was measured here, and not imported. */
    public LoadResult(
            double seconds,
            long okInWindow,
            long bytesInWindow,
            long ok,
            Map<FailureKind, Long> errors,
            Latencies latency,
            long lateNanos,
            @Nullable Double cpuCores,
            @Nullable Long notKeptAlive,
            @Nullable Detail detail) {
        this(seconds, okInWindow, bytesInWindow, ok, errors, latency, lateNanos, cpuCores, notKeptAlive, detail, null);
    }
    /**
     * The figures that ab and wrk cannot give.
     *
     * @param sendLatency of an open loop: the same requests, from the moment they were sent
     * @param waitNanos their total time between being due and finding a free connection
     * @param connectNanos their total time waiting for that connection to open
     * @param examples one message for each kind of failure
     * @param exceptions the exceptions that have a name, by that name
     * @param methods each method of a mix
     * @param failedByMillis where the provider restarts: failures by when they were due, from the window's start
     * @param diagnosis what a server that never answered turned out to speak
     * @param attempts how often the generator tried to send a request, retries included
     * @param stages each stage that began. Its counts and latencies are of the requests that were due in it
     * @param stoppedBecause why the generator ended the load before its time, if it did
     * @param edgeCorrection of a closed loop: what to multiply the window's counts by, for the calls that cross its ends
     */
    public record Detail(
            @Nullable Latencies sendLatency,
            long waitNanos,
            long connectNanos,
            Map<String, RequestCounts> addresses,
            Map<Integer, Long> statuses,
            Map<FailureKind, String> examples,
            Map<String, Long> exceptions,
            Map<String, LoadResult> methods,
            Map<Integer, Long> failedByMillis,
            @Nullable String diagnosis,
            @Nullable Long attempts,
            @Nullable DataPosition position,
            @Nullable List<LoadResult> stages,
            @Nullable String stoppedBecause,
            @Nullable ReplyBreakdown replies,
            @Nullable Double edgeCorrection) {
        /** Older records lack these maps. */
        public Detail {
            exceptions = Objects.requireNonNullElse(exceptions, Map.of());
            methods = Objects.requireNonNullElse(methods, Map.of());
            failedByMillis = Objects.requireNonNullElse(failedByMillis, Map.of());
        }
    }

    public long failed() {
        return errors.values().stream().mapToLong(Long::longValue).sum();
    }

    /** One more than the highest request number that was used; 0 if the driver numbers none. */
    public long nextRequestNumber() {
        return detail == null || detail.position() == null
                ? 0
                : detail.position().next();
    }

    /** Why the generator ended the load before its time, if it did. */
    public Optional<String> stoppedBecause() {
        return Optional.ofNullable(detail).map(Detail::stoppedBecause);
    }

    public Optional<Double> edgeCorrection() {
        return Optional.ofNullable(detail).map(Detail::edgeCorrection);
    }

    /** One of the window's counts, as rates are made from it. */
    public double corrected(long count) {
        return (double) count * edgeCorrection().orElse(1.0);
    }

    public double throughput() {
        return stated != null ? stated.throughput() : seconds > 0 ? corrected(okInWindow) / seconds : 0;
    }
}
