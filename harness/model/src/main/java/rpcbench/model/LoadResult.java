package rpcbench.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.FailureKind;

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
        @Nullable Detail detail) {
    /**
     * The figures that ab and wrk cannot give.
     *
     * @param sendLatency of an open loop: the same requests, from the moment they were sent
     * @param waitNanos their total time between being due and finding a free connection
     * @param connectNanos their total time waiting for that connection to open
     * @param examples one message for each kind of failure
     */
    public record Detail(
            @Nullable Latencies sendLatency,
            long waitNanos,
            long connectNanos,
            Map<String, Requests> addresses,
            Map<Integer, Long> statuses,
            Map<FailureKind, String> examples) {}

    public long failed() {
        return errors.values().stream().mapToLong(Long::longValue).sum();
    }

    public double throughput() {
        return seconds > 0 ? okInWindow / seconds : 0;
    }
}
