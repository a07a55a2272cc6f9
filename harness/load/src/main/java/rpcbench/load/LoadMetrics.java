package rpcbench.load;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import rpcbench.core.FailureKind;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.process.service.AdminServer;

/** Serves a running load's figures to Prometheus. They are read when scraped, so they cost a request nothing. */
public final class LoadMetrics implements AutoCloseable {
    private static final double[] BUCKET_SECONDS = {
        0.0001,
        0.00025,
        0.0005,
        0.001,
        0.0025,
        0.005,
        0.01,
        0.025,
        0.05,
        0.1,
        0.25,
        0.5,
        1,
        2.5,
        5,
        10,
        30,
        Double.POSITIVE_INFINITY
    };

    private final AdminServer server;

    /** The results of some loads, added up. */
    public static final class Totals {
        private final Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
        private final Histogram latency = Latencies.newHistogram();
        private long ok;
        private long attempts;

        public void add(LoadResult result) {
            ok += result.ok();
            attempts += Optional.ofNullable(result.detail())
                    .map(LoadResult.Detail::attempts)
                    .orElse(0L);
            result.errors().forEach((kind, count) -> errors.merge(kind, count, Long::sum));
            latency.add(result.latency().histogram());
        }

        public Totals copy() {
            Totals copy = new Totals();
            copy.ok = ok;
            copy.attempts = attempts;
            copy.errors.putAll(errors);
            copy.latency.add(latency);
            return copy;
        }
    }

    public LoadMetrics(InetSocketAddress address, Supplier<Totals> soFar) {
        server = new AdminServer(address);
        server.add((MultiCollector) () -> snapshots(soFar.get()));
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() {
        server.stop();
    }

    /** Every series is there from the start, so that a rate over it includes the first request of its kind. */
    private static MetricSnapshots snapshots(Totals totals) {
        CounterSnapshot.Builder requests = CounterSnapshot.builder()
                .name("rpcbench_load_requests")
                .help("Requests that have ended, as ok or by their kind of failure")
                .dataPoint(count(Labels.of("outcome", "ok"), totals.ok));
        Arrays.stream(FailureKind.values())
                .forEach(kind -> requests.dataPoint(
                        count(Labels.of("outcome", kind.toString()), totals.errors.getOrDefault(kind, 0L))));
        CounterSnapshot attempts = CounterSnapshot.builder()
                .name("rpcbench_load_attempts")
                .help("Attempts that have begun, retries included")
                .dataPoint(count(Labels.EMPTY, totals.attempts))
                .build();
        return MetricSnapshots.of(requests.build(), attempts, latency(totals.latency));
    }

    private static CounterSnapshot.CounterDataPointSnapshot count(Labels labels, long value) {
        return CounterSnapshot.CounterDataPointSnapshot.builder()
                .labels(labels)
                .value((double) value)
                .build();
    }

    private static HistogramSnapshot latency(Histogram nanos) {
        long[] counts = new long[BUCKET_SECONDS.length];
        long below = 0;
        for (int bucket = 0; bucket < counts.length; bucket++) {
            long upTo = bucket == counts.length - 1
                    ? nanos.getTotalCount()
                    : nanos.getCountBetweenValues(0, Math.round(BUCKET_SECONDS[bucket] * 1e9));
            counts[bucket] = upTo - below;
            below = upTo;
        }
        return HistogramSnapshot.builder()
                .name("rpcbench_load_latency_seconds")
                .help("Latency of the successful requests, from when each was due")
                .dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(BUCKET_SECONDS, counts))
                        .sum(nanos.getMean() * nanos.getTotalCount() / 1e9)
                        .build())
                .build();
    }
}
