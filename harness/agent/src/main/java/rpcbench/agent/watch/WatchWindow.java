package rpcbench.agent.watch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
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

/** Samples a service during one window. Counters, thread dumps and metrics each have a thread, since any may be slow. */
final class WatchWindow {
    private static final long SECOND_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long FIRST_DUMP_NANOS = Duration.ofMillis(250).toNanos();
    private static final long MIN_DUMP_STEP_NANOS = Duration.ofMillis(500).toNanos();
    private static final long UNLIMITED_NANOS = Duration.ofDays(3650).toNanos();

    /** In a longer window than this many seconds, samples are further apart. */
    private static final int MAX_SAMPLES = 600;

    /** A dump pauses the service, so the next one waits this many times as long as it took. */
    private static final int WAIT_PER_DUMP = 200;

    /** On a busy machine most of a dump's time is spent waiting for a core, so its size sets a limit to its cost. */
    private static final long MAX_NANOS_PER_CHAR = 50;

    private final ServiceWatcher watcher;
    private final @Nullable ThreadSampler sampler;
    private final long fromNanos;
    private final long lengthNanos;
    private final long minStepNanos;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final CompletableFuture<Void> finished;
    private final List<ServiceReading> counters = new ArrayList<>();
    private final List<ServiceReading> metrics = new ArrayList<>();
    private final List<ServiceReading> cpuWaits = new ArrayList<>();
    private final List<ServiceWatch.PoolGauge> gauges = new ArrayList<>();
    private final List<ServiceWatch.ThreadSample> dumps = new ArrayList<>();

    WatchWindow(ServiceWatcher watcher, @Nullable ThreadSampler sampler, long fromNanos, @Nullable Duration length) {
        this.watcher = watcher;
        this.sampler = sampler;
        this.fromNanos = fromNanos;
        lengthNanos = length == null ? UNLIMITED_NANOS : length.toNanos();
        minStepNanos = length == null ? 0 : lengthNanos / MAX_SAMPLES;
        finished = CompletableFuture.allOf(Stream.<Runnable>of(
                        () -> everySecond(this::readCounters), () -> everySecond(this::scrape), this::dump)
                .map(work -> CompletableFuture.runAsync(work, task -> Threads.start("service-watch", task)))
                .toArray(CompletableFuture<?>[]::new));
    }

    ServiceWatch end() {
        ended.complete(true);
        finished.join();
        // Where both give a figure, the process's own counters are used: they are read at the exact ends of the window.
        Set<Figure> known = counters.stream()
                .flatMap(reading -> reading.figures().keySet().stream())
                .collect(Collectors.toSet());
        metrics.forEach(reading -> reading.figures().keySet().removeAll(known));
        return new ServiceWatch(
                Stream.of(counters, metrics, cpuWaits)
                        .flatMap(List::stream)
                        .filter(reading -> !reading.figures().isEmpty())
                        .sorted(Comparator.comparingDouble(ServiceReading::second))
                        .toList(),
                dumps,
                gauges,
                sampler == null || dumps.size() < 2
                        ? null
                        : sampler.allocatedBytes()
                                .map(bytes -> bytes
                                        / (dumps.get(dumps.size() - 1).second()
                                                - dumps.get(0).second()))
                                .orElse(null),
                watcher.notes());
    }

    private void readCounters() {
        counters.add(watcher.read(second()));
    }

    private void readCpuWait() {
        watcher.cpuWaitSeconds()
                .ifPresent(
                        waited -> cpuWaits.add(new ServiceReading(second(), Map.of(Figure.CPU_WAIT_SECONDS, waited))));
    }

    private void scrape() {
        watcher.scrape().ifPresent(endpoint -> {
            double second = second();
            Map<Figure, Double> figures = new EnumMap<>(Figure.class);
            figures.putAll(endpoint.figures());
            metrics.add(new ServiceReading(second, figures));
            // At the two ends of the window the load is not full.
            if (metrics.size() > 1 && !isOver()) {
                gauges.addAll(endpoint.pools(second));
            }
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
    private void dump() {
        if (sampler == null) {
            return;
        }
        sampler.beginWindow();
        long next = FIRST_DUMP_NANOS;
        while (next < lengthNanos && awaitOffset(next)) {
            long began = System.nanoTime();
            String text = watcher.threadDump().orElse(null);
            long took = System.nanoTime() - began;
            double second = second();
            if (text != null && !isOver()) {
                dumps.add(new ServiceWatch.ThreadSample(second, sampler.add(DumpedThread.parse(text))));
                readCpuWait();
            }
            long cost = text == null ? took : Math.min(took, MAX_NANOS_PER_CHAR * text.length());
            long step = Math.max(WAIT_PER_DUMP * cost, MIN_DUMP_STEP_NANOS);
            // The second dump comes soon, since a rate needs two.
            step = dumps.size() == 1 ? Math.min(step, Math.min(SECOND_NANOS, lengthNanos / 3)) : step;
            next = System.nanoTime()
                    - fromNanos
                    + (long) (Math.max(step, Math.max(minStepNanos, FIRST_DUMP_NANOS))
                            * ThreadLocalRandom.current().nextDouble(0.8, 1.2));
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
