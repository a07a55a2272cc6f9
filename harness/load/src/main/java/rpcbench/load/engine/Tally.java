package rpcbench.load.engine;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.Requests;
import rpcbench.wire.FailureKind;

/** What one event loop has counted. Touched only on that loop until it has finished. */
final class Tally {
    private static final int STATUSES = 1000;

    private final Histogram latency = Latencies.newHistogram();
    private final @Nullable Histogram sendLatency;
    private final Histogram recentLatency = Latencies.newHistogram();
    private final Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
    private final Map<FailureKind, Long> recentErrors = new EnumMap<>(FailureKind.class);
    private final Map<FailureKind, String> examples = new EnumMap<>(FailureKind.class);
    private final long[] statuses = new long[STATUSES];
    private long windowStartNanos;
    private long windowEndNanos;
    private long ok;
    private long okInWindow;
    private long bytesInWindow;
    private long waitNanos;
    private long connectNanos;
    private long notKeptAlive;

    Tally(boolean openLoop) {
        sendLatency = openLoop ? Latencies.newHistogram() : null;
    }

    void window(long startNanos, long endNanos) {
        windowStartNanos = startNanos;
        windowEndNanos = endNanos;
    }

    void succeeded(Call call, long nowNanos, long bytes) {
        ok++;
        if (inWindow(nowNanos)) {
            okInWindow++;
            bytesInWindow += bytes;
            recentLatency.recordValue(nowNanos - call.dueNanos);
        }
        if (inWindow(call.dueNanos)) {
            latency.recordValue(nowNanos - call.dueNanos);
            waitNanos += call.takenNanos - call.dueNanos;
            connectNanos += call.sentNanos - call.takenNanos;
            if (sendLatency != null) {
                sendLatency.recordValue(nowNanos - call.sentNanos);
            }
        }
    }

    void failed(FailureKind kind, String message) {
        errors.merge(kind, 1L, Long::sum);
        recentErrors.merge(kind, 1L, Long::sum);
        examples.putIfAbsent(kind, message);
    }

    void sawStatus(int status) {
        statuses[status]++;
    }

    void lostKeepAlive() {
        notKeptAlive++;
    }

    /** Moves what has happened since the last time into the arguments. */
    void drainRecent(Histogram latencies, Map<FailureKind, Long> failures) {
        latencies.add(recentLatency);
        recentLatency.reset();
        recentErrors.forEach((kind, count) -> failures.merge(kind, count, Long::sum));
        recentErrors.clear();
    }

    void add(Tally other) {
        latency.add(other.latency);
        if (sendLatency != null) {
            sendLatency.add(other.sendLatency);
        }
        other.errors.forEach((kind, count) -> errors.merge(kind, count, Long::sum));
        other.examples.forEach(examples::putIfAbsent);
        Arrays.setAll(statuses, status -> statuses[status] + other.statuses[status]);
        ok += other.ok;
        okInWindow += other.okInWindow;
        bytesInWindow += other.bytesInWindow;
        waitNanos += other.waitNanos;
        connectNanos += other.connectNanos;
        notKeptAlive += other.notKeptAlive;
    }

    LoadResult result(double seconds, long lateNanos, @Nullable Double cpuCores, Map<String, Requests> addresses) {
        Map<Integer, Long> seen = new TreeMap<>();
        IntStream.range(0, STATUSES)
                .filter(status -> statuses[status] > 0)
                .forEach(status -> seen.put(status, statuses[status]));
        LoadResult.Detail detail = new LoadResult.Detail(
                sendLatency == null ? null : Latencies.of(sendLatency),
                waitNanos,
                connectNanos,
                addresses,
                seen,
                examples);
        return new LoadResult(
                seconds,
                okInWindow,
                bytesInWindow,
                ok,
                errors,
                Latencies.of(latency),
                lateNanos,
                cpuCores,
                notKeptAlive,
                detail);
    }

    private boolean inWindow(long nanos) {
        return nanos - windowStartNanos >= 0 && nanos - windowEndNanos < 0;
    }
}
