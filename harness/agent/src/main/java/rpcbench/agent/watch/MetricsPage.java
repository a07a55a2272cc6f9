package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hawkular.agent.prometheus.text.TextPrometheusMetricDataParser;
import org.hawkular.agent.prometheus.types.Gauge;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch.PoolGauge;

/** One reading of a Prometheus endpoint, understood by the names that Micrometer uses. */
final class MetricsPage {
    private static final Pattern END_OF_NAME = Pattern.compile("[{\\s]");

    /** A pool or a queue without a limit gives its size as -1, or as nearly the largest int. */
    private static final double UNLIMITED = 1e9;

    private static final KnownPool.Metrics EXECUTORS = new KnownPool.Metrics(
            "executor_active_threads", "executor_pool_max_threads", "executor_queued_tasks", "name");

    private final Map<String, String> linesByName;
    private final int length;

    MetricsPage(String text) {
        length = text.length();
        linesByName = text.lines()
                .map(String::strip)
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.groupingBy(
                        line -> END_OF_NAME.split(line, 2)[0], Collectors.joining("\n", "", "\n")));
    }

    int length() {
        return length;
    }

    /** When its process started, which tells instances apart. */
    Optional<Double> startSeconds() {
        return sum("process_start_time_seconds");
    }

    /** The allocated bytes here are those up to the last collection; {@link #edenBytes} has the rest. */
    Map<Figure, Double> figures() {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        sum("process_cpu_seconds_total")
                .or(() -> sum("process_cpu_time_ns_total").map(nanos -> nanos / 1e9))
                .ifPresent(seconds -> figures.put(Figure.CPU_SECONDS, seconds));
        sum("jvm_compilation_time_ms_total").ifPresent(millis -> figures.put(Figure.JIT_SECONDS, millis / 1e3));
        Map.of(
                        Figure.CORES, "system_cpu_count",
                        Figure.CPU_SHARE, "process_cpu_usage",
                        Figure.HOST_CPU_SHARE, "system_cpu_usage",
                        Figure.RESIDENT_BYTES, "process_resident_memory_bytes",
                        Figure.THREADS, "jvm_threads_live_threads",
                        Figure.OPEN_FILES, "process_files_open_files",
                        Figure.GC_SECONDS, "jvm_gc_pause_seconds_sum",
                        Figure.ALLOCATED_BYTES, "jvm_gc_memory_allocated_bytes_total")
                .forEach((figure, name) ->
                        sum(name).filter(value -> value >= 0).ifPresent(value -> figures.put(figure, value)));
        // The timer of the pauses appears with the first collection.
        if (figures.containsKey(Figure.ALLOCATED_BYTES)) {
            figures.putIfAbsent(Figure.GC_SECONDS, 0.0);
        }
        sum("jvm_memory_used_bytes", "area", "heap").ifPresent(bytes -> figures.put(Figure.HEAP_BYTES, bytes));
        return figures;
    }

    Optional<Double> edenBytes() {
        return all("jvm_memory_used_bytes").stream()
                .filter(space -> space.getLabels().getOrDefault("id", "").contains("Eden"))
                .map(Gauge::getValue)
                .findFirst();
    }

    List<PoolGauge> pools(double second) {
        List<PoolGauge> pools = new ArrayList<>();
        for (KnownPool kind : KnownPool.values()) {
            kind.metrics()
                    .ifPresent(names -> pools(names)
                            .forEach(name -> gauge(second, names, name, kind, sum(names.max(), names.label(), name))
                                    .ifPresent(pools::add)));
        }
        pools(EXECUTORS)
                .forEach(name -> gauge(
                                second,
                                EXECUTORS,
                                name,
                                KnownPool.SPRING_EXECUTOR.isMarkedBy(name) ? KnownPool.SPRING_EXECUTOR : null,
                                executorSize(name))
                        .ifPresent(pools::add));
        return pools;
    }

    private Stream<String> pools(KnownPool.Metrics names) {
        return all(names.busy()).stream()
                .map(busy -> busy.getLabels().getOrDefault(names.label(), ""))
                .distinct();
    }

    private Optional<PoolGauge> gauge(
            double second, KnownPool.Metrics names, String name, @Nullable KnownPool kind, Optional<Double> size) {
        return size.filter(max -> max > 0 && max < UNLIMITED)
                .flatMap(max -> sum(names.busy(), names.label(), name)
                        .map(busy -> new PoolGauge(
                                second,
                                name.isEmpty() ? names.busy().replaceFirst("_.*", "") : name,
                                kind != null && kind.holds() != KnownPool.Holds.THREADS,
                                busy,
                                max,
                                sum(names.waiting(), names.label(), name).orElse(null),
                                kind)));
    }

    /** An executor grows past its core size only when its queue is full, which a queue without a limit never is. */
    private Optional<Double> executorSize(String name) {
        Optional<Double> max = sum(EXECUTORS.max(), "name", name);
        boolean neverGrows = sum("executor_queue_remaining_tasks", "name", name)
                        .or(() -> max)
                        .orElse(0.0)
                >= UNLIMITED;
        return neverGrows ? sum("executor_pool_core_threads", "name", name) : max;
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
