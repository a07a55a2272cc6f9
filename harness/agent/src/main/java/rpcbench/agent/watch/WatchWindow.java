package rpcbench.agent.watch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Threads;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.Tier;

/** Samples a service during one window. Counters, thread dumps and metrics each have a thread, since any may be slow. */
final class WatchWindow {
    private static final long SECOND_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long DUMP_STEP_NANOS = Duration.ofMillis(120).toNanos();
    private static final long UNLIMITED_NANOS = Duration.ofDays(3650).toNanos();

    /** In a longer window than this many seconds, samples are further apart. */
    private static final int MAX_SAMPLES = 600;

    /** Calls pile up during a dump, so the next one waits this many times as long as it took, up to half a second. */
    private static final int WAIT_PER_DUMP = 3;

    /** An inspection goes on until it has this many dumps and has lasted this long. */
    private static final int ENOUGH_DUMPS = 12;

    private static final long SHORTEST_INSPECTION_NANOS = 3 * SECOND_NANOS;

    private final ServiceWatcher watcher;
    private final boolean disturbs;
    private final @Nullable WatchedMetrics metrics;
    private final WatchedJvm.@Nullable Inspection inspection;
    private final long fromNanos;
    private final long lengthNanos;
    private final long minStepNanos;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final CompletableFuture<Void> finished;
    private final List<ServiceReading> counters = new ArrayList<>();
    private final MetricsSeries series = new MetricsSeries();
    private final List<ServiceReading> cpuWaits = new ArrayList<>();
    private final List<ServiceWatch.PoolGauge> gauges = new ArrayList<>();
    private final CompletableFuture<Boolean> enoughDumps = new CompletableFuture<>();
    private @Nullable Tier underLoad;
    private boolean lastScrapeFailed;

    /** @param disturbs whether it is an inspection, which may slow the service or the generator */
    WatchWindow(
            ServiceWatcher watcher,
            @Nullable WatchedMetrics metrics,
            boolean disturbs,
            WatchedJvm.@Nullable Inspection inspection,
            long fromNanos,
            @Nullable Duration length) {
        this.watcher = watcher;
        this.disturbs = disturbs;
        this.metrics = metrics;
        this.inspection = inspection;
        this.fromNanos = fromNanos;
        lengthNanos = length == null ? UNLIMITED_NANOS : length.toNanos();
        minStepNanos = length == null ? 0 : lengthNanos / MAX_SAMPLES;
        List<Runnable> work = new ArrayList<>(List.of(() -> everySecond(this::readCounters)));
        if (metrics != null) {
            work.add(() -> everySecond(() -> scrape(metrics)));
        }
        if (disturbs) {
            CpuWaitTime cpuWait = new CpuWaitTime();
            work.add(() -> everySecond(() -> readProcesses(cpuWait)));
        }
        if (inspection != null) {
            work.add(() -> dump(inspection));
        }
        finished = CompletableFuture.allOf(work.stream()
                .map(each -> CompletableFuture.runAsync(each, task -> Threads.start("service-watch", task)))
                .toArray(CompletableFuture<?>[]::new));
    }

    void awaitEnoughSamples() {
        if (disturbs && awaitOffset(SHORTEST_INSPECTION_NANOS) && inspection != null) {
            enoughDumps
                    .completeOnTimeout(false, fromNanos + lengthNanos - System.nanoTime(), TimeUnit.NANOSECONDS)
                    .join();
        }
    }

    void stop() {
        ended.complete(true);
    }

    ServiceWatch end() {
        stop();
        finished.join();
        if (metrics != null && series.hasSeveralInstances()) {
            metrics.noteSeveralInstances();
        }
        // Where both give a figure, the process's own counters are used: they are read at the exact ends of the window.
        Set<Figure> known = counters.stream()
                .flatMap(reading -> reading.figures().keySet().stream())
                .collect(Collectors.toSet());
        List<ServiceReading> metered = series.readings();
        metered.forEach(reading -> reading.figures().keySet().removeAll(known));
        List<ServiceWatch.ThreadSample> dumps = inspection == null ? List.of() : inspection.samples();
        Tier tier = underLoad == null ? watcher.tier() : underLoad;
        return new ServiceWatch(
                Stream.of(counters, metered, cpuWaits)
                        .flatMap(List::stream)
                        .filter(reading -> !reading.figures().isEmpty())
                        .sorted(Comparator.comparingDouble(ServiceReading::second))
                        .toList(),
                dumps,
                gauges,
                allocatedBytesPerSecond(dumps).orElse(null),
                watcher.notes(),
                // Metrics with Micrometer's names nearly always come from Spring Boot.
                tier.withSpring(
                        inspection == null
                                ? !gauges.isEmpty()
                                : inspection.sampler().sawSpring()),
                List.of());
    }

    private Optional<Double> allocatedBytesPerSecond(List<ServiceWatch.ThreadSample> dumps) {
        return inspection == null || dumps.size() < 2
                ? Optional.empty()
                : inspection
                        .sampler()
                        .allocatedBytes()
                        .map(bytes -> bytes
                                / (dumps.get(dumps.size() - 1).second()
                                        - dumps.get(0).second()));
    }

    private void readCounters() {
        ServiceReading reading = watcher.read(second());
        // The first share would cover the time before the window.
        if (counters.isEmpty()) {
            reading.figures().remove(Figure.HOST_CPU_SHARE);
        }
        counters.add(reading);
    }

    /** This reads a file for each thread and each socket. */
    private void readProcesses(CpuWaitTime cpuWait) {
        cpuWait.readSeconds(watcher.processes())
                .ifPresent(
                        waited -> cpuWaits.add(new ServiceReading(second(), Map.of(Figure.CPU_WAIT_SECONDS, waited))));
        Tier now = watcher.tier();
        underLoad = isOver() ? underLoad : now;
    }

    private void scrape(WatchedMetrics from) {
        if (isOver() && lastScrapeFailed) {
            return;
        }
        Optional<MetricsPage> read = from.scrape();
        lastScrapeFailed = read.isEmpty();
        read.ifPresent(page -> {
            // At the two ends of the window the load is not full.
            if (!series.isEmpty() && !isOver()) {
                gauges.addAll(page.pools(second()));
            }
            series.add(second(), page);
        });
    }

    /** At the start, at the end, and about each second between. */
    private void everySecond(Runnable sample) {
        long step = Math.max(minStepNanos, Math.min(SECOND_NANOS, lengthNanos / 2));
        if (!awaitOffset(0)) {
            return;
        }
        boolean more = true;
        while (more) {
            sample.run();
            long next = ((System.nanoTime() - fromNanos) / step + 1) * step;
            more = awaitOffset(lengthNanos - next < step / 2 ? lengthNanos : next);
        }
        sample.run();
    }

    /** The steps vary at random, so that the dumps do not keep step with anything in the service. */
    private void dump(WatchedJvm.Inspection jvm) {
        long next = DUMP_STEP_NANOS;
        for (int dumps = 1; awaitOffset(Math.min(next, lengthNanos)); dumps++) {
            long began = System.nanoTime();
            jvm.dump(second(), () -> !isOver());
            if (dumps == ENOUGH_DUMPS) {
                enoughDumps.complete(true);
            }
            long now = System.nanoTime();
            long step = Math.max(DUMP_STEP_NANOS, Math.min(WAIT_PER_DUMP * (now - began), SECOND_NANOS / 2));
            next = now - fromNanos + (long) (step * ThreadLocalRandom.current().nextDouble(0.8, 1.2));
        }
    }

    /** Waits until that long after the start, and says whether the window is still open. */
    private boolean awaitOffset(long nanos) {
        ended.copy()
                .completeOnTimeout(false, fromNanos + nanos - System.nanoTime(), TimeUnit.NANOSECONDS)
                .join();
        return !isOver();
    }

    private boolean isOver() {
        return ended.isDone() || System.nanoTime() - fromNanos >= lengthNanos;
    }

    private double second() {
        return (System.nanoTime() - fromNanos) / 1e9;
    }
}
