package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hawkular.agent.prometheus.text.TextPrometheusMetricDataParser;
import org.hawkular.agent.prometheus.types.Gauge;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch.PoolGauge;

/** One reading of a Prometheus endpoint, understood by the names that Micrometer uses. */
final class MetricsEndpoint {
    private static final Pattern END_OF_NAME = Pattern.compile("[{\\s]");
    private static final int TIMEOUT_MILLIS = 3000;
    private static final int MAX_BYTES = 16 << 20;

    private static final List<PoolNames> POOLS = List.of(
            new PoolNames("tomcat_threads_busy_threads", "tomcat_threads_config_max_threads", "", "name", false),
            new PoolNames(
                    "executor_active_threads", "executor_pool_max_threads", "executor_queued_tasks", "name", false),
            new PoolNames(
                    "dubbo_thread_pool_active_size",
                    "dubbo_thread_pool_max_size",
                    "dubbo_thread_pool_queue_size",
                    "thread_pool_name",
                    false),
            new PoolNames(
                    "hikaricp_connections_active",
                    "hikaricp_connections_max",
                    "hikaricp_connections_pending",
                    "pool",
                    true));

    private final Map<String, String> linesByName;

    /** The metrics of one kind of pool, and the label that names each pool of that kind. */
    private record PoolNames(String busy, String max, String waiting, String label, boolean connections) {}

    MetricsEndpoint(String text) {
        linesByName = text.lines()
                .map(String::strip)
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.groupingBy(
                        line -> END_OF_NAME.split(line, 2)[0], Collectors.joining("\n", "", "\n")));
    }

    static MetricsEndpoint fetch(String url) throws IOException {
        HttpURLConnection http;
        try {
            http = (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
        } catch (IllegalArgumentException e) {
            throw new IOException("it is not a valid URL");
        }
        http.setConnectTimeout(TIMEOUT_MILLIS);
        http.setReadTimeout(TIMEOUT_MILLIS);
        http.setInstanceFollowRedirects(false);
        http.setRequestProperty("Accept", "text/plain;version=0.0.4");
        try {
            if (http.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new IOException("HTTP status " + http.getResponseCode());
            }
            byte[] body = http.getInputStream().readNBytes(MAX_BYTES + 1);
            if (body.length > MAX_BYTES) {
                throw new IOException("the reply is larger than " + (MAX_BYTES >> 20) + " MB");
            }
            return new MetricsEndpoint(new String(body, UTF_8));
        } finally {
            http.disconnect();
        }
    }

    Map<Figure, Double> figures() {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        sum("process_cpu_seconds_total")
                .or(() -> sum("process_cpu_time_ns_total").map(nanos -> nanos / 1e9))
                .ifPresent(seconds -> figures.put(Figure.CPU_SECONDS, seconds));
        sum("jvm_compilation_time_ms_total").ifPresent(millis -> figures.put(Figure.JIT_SECONDS, millis / 1e3));
        Map.of(
                        Figure.CORES, "system_cpu_count",
                        Figure.RESIDENT_BYTES, "process_resident_memory_bytes",
                        Figure.THREADS, "jvm_threads_live_threads",
                        Figure.OPEN_FILES, "process_files_open_files",
                        Figure.GC_SECONDS, "jvm_gc_pause_seconds_sum",
                        Figure.ALLOCATED_BYTES, "jvm_gc_memory_allocated_bytes_total")
                .forEach((figure, name) -> sum(name).ifPresent(value -> figures.put(figure, value)));
        sum("jvm_memory_used_bytes", "area", "heap").ifPresent(bytes -> figures.put(Figure.HEAP_BYTES, bytes));
        return figures;
    }

    List<PoolGauge> pools(double second) {
        List<PoolGauge> pools = new ArrayList<>();
        for (PoolNames kind : POOLS) {
            for (Gauge busy : all(kind.busy())) {
                String name = busy.getLabels().getOrDefault(kind.label(), "");
                Optional<Double> taken = sum(kind.busy(), kind.label(), name);
                // A pool without a limit gives its size as -1.
                sum(kind.max(), kind.label(), name)
                        .filter(max -> max > 0 && taken.isPresent())
                        .ifPresent(max -> pools.add(new PoolGauge(
                                second,
                                name.isEmpty() ? kind.busy().replaceFirst("_.*", "") : name,
                                kind.connections(),
                                taken.orElseThrow(),
                                max,
                                sum(kind.waiting(), kind.label(), name).orElse(null))));
            }
        }
        return pools.stream().distinct().toList();
    }

    /** The parser refuses a metric that declares no type, so it gets only the lines that are needed, as a gauge. */
    private List<Gauge> all(String name) {
        String family = "# TYPE " + name + " gauge\n" + linesByName.getOrDefault(name, "");
        try {
            return linesByName.containsKey(name)
                    ? new TextPrometheusMetricDataParser(new ByteArrayInputStream(family.getBytes(UTF_8)))
                            .parse().getMetrics().stream()
                                    .map(Gauge.class::cast)
                                    .toList()
                    : List.of();
        } catch (IOException | RuntimeException malformed) {
            return List.of();
        }
    }

    private Optional<Double> sum(String name) {
        return sum(name, "", "");
    }

    private Optional<Double> sum(String name, String label, String value) {
        return all(name).stream()
                .filter(metric -> metric.getLabels().getOrDefault(label, "").equals(value))
                .map(Gauge::getValue)
                .filter(Double::isFinite)
                .reduce(Double::sum);
    }
}
