package rpcbench.agent.watch;

import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.model.service.Credentials;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.control.PeerException;

/** Watches one service, window after window. What it cannot see becomes a note, and never stops the load. */
public final class ServiceWatcher implements AutoCloseable {
    private static final Duration BETWEEN_IDLE_DUMPS = Duration.ofMillis(100);

    private final WatchSpec spec;
    private final Set<String> notes = new CopyOnWriteArraySet<>();
    private final @Nullable ProcessTree processes;
    private @Nullable AttachedJvm jvm;
    private @Nullable JvmCounters counters;
    private @Nullable ThreadSampler threads;
    private @Nullable CpuWaitTime cpuWait;
    private Optional<Double> jvmCores = Optional.empty();
    private String dumpCommand = "Thread.print -e";
    private @Nullable WatchWindow window;
    private @Nullable AttachedProfiler profiler;

    /** Call it while the service has no load, and if possible when the load's connections are already open. */
    public ServiceWatcher(WatchSpec spec) {
        this.spec = spec;
        Long pid = spec.pid();
        processes = pid == null ? null : new ProcessTree(find(pid));
        if (processes != null) {
            findJvm(processes.members());
        }
        scrape().filter(metrics ->
                        metrics.figures().isEmpty() && metrics.pools(0).isEmpty())
                .ifPresent(metrics -> notes.add(metricsUrl() + " has none of the metrics that rpcbench knows."));
    }

    /** Refuses a pid that no process has. */
    public static ProcessHandle find(long pid) {
        return ProcessHandle.of(pid)
                .orElseThrow(() -> new BadInputException("there is no process with pid " + pid + " on this host"));
    }

    public WatchSpec spec() {
        return spec;
    }

    /** What cannot be seen, and why. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** The counters of its processes and its JVM now. Without a pid there are none. */
    public ServiceReading read(double second) {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        if (processes != null) {
            figures.putAll(processes.read());
            if (figures.isEmpty()) {
                notes.add("Process " + spec.pid() + " has ended.");
            } else if (counters != null) {
                try {
                    figures.putAll(counters.read());
                } catch (IOException e) {
                    notes.add("Some readings of the JVM's counters failed: " + e.getMessage() + ".");
                }
            }
        }
        jvmCores.ifPresent(cores -> figures.computeIfPresent(Figure.CORES, (figure, all) -> Math.min(all, cores)));
        return new ServiceReading(second, figures);
    }

    /** Starts sampling at {@code fromNanos}. Without a length, it goes on until {@link #end}. */
    public synchronized void begin(long fromNanos, @Nullable Duration length) {
        Optional.ofNullable(window).ifPresent(WatchWindow::end);
        window = new WatchWindow(this, threads, fromNanos, length);
    }

    /** Ends the window, if it has not ended by itself. */
    public synchronized ServiceWatch end() {
        WatchWindow last = Optional.ofNullable(window).orElseThrow();
        window = null;
        return last.end();
    }

    /** Attaches the profiler, which stops by itself after the limit. */
    public synchronized void startProfile(Duration limit) {
        if (jvm == null) {
            throw new PeerException("a flame graph needs the pid of a JVM that can be attached to");
        }
        try {
            profiler = new AttachedProfiler(jvm, limit);
        } catch (IOException e) {
            throw new PeerException("the profiler did not start: " + FailureKind.describe(e));
        }
    }

    /** The flame graph since the start, as a page of its own. */
    public synchronized String stopProfile(String title) {
        AttachedProfiler running = Optional.ofNullable(profiler).orElseThrow();
        profiler = null;
        try {
            return running.stop(title);
        } catch (IOException e) {
            throw new PeerException("the profiler gave no flame graph: " + FailureKind.describe(e));
        }
    }

    @Override
    public synchronized void close() {
        if (window != null) {
            end();
        }
        if (profiler != null) {
            try {
                stopProfile("");
            } catch (PeerException e) {
                notes.add(String.valueOf(e.getMessage()));
            }
        }
    }

    /** Empty if there is no endpoint, or it fails. */
    Optional<MetricsEndpoint> scrape() {
        try {
            return spec.metrics() == null ? Optional.empty() : Optional.of(MetricsEndpoint.fetch(spec.metrics()));
        } catch (IOException e) {
            notes.add("Reading " + metricsUrl() + " failed: " + FailureKind.describe(e) + ".");
            return Optional.empty();
        }
    }

    /** The JVM pauses while it prints this. Empty if it fails. */
    Optional<String> threadDump() {
        try {
            return jvm == null ? Optional.empty() : Optional.of(jvm.command(dumpCommand));
        } catch (IOException e) {
            notes.add("Some thread dumps failed: " + e.getMessage() + ".");
            return Optional.empty();
        }
    }

    /** It reads a file for each of the JVM's threads, so it is taken only as often as a thread dump. */
    Optional<Double> cpuWaitSeconds() {
        return Optional.ofNullable(cpuWait).flatMap(CpuWaitTime::readSeconds);
    }

    /** Of several JVMs, the service is the last: the others are build tools or launchers that started it. */
    private void findJvm(List<ProcessHandle> members) {
        for (int i = members.size() - 1; i >= 0; i--) {
            long pid = members.get(i).pid();
            try {
                if (AttachedJvm.isJvm(pid)) {
                    attach(pid);
                    return;
                }
            } catch (IOException e) {
                notes.add("Cannot attach to process %d, so its %s not seen: %s."
                        .formatted(
                                pid,
                                counters == null ? "GC and thread pools are" : "thread pools are",
                                e.getMessage()));
                return;
            }
        }
        notes.add("The service is not a JVM, so only its CPU, memory, threads and open files are seen.");
    }

    private void attach(long pid) throws IOException {
        counters = JvmCounters.of(pid).orElse(null);
        AttachedJvm attached = new AttachedJvm(pid);
        jvmCores = attached.cores();
        if (counters == null) {
            notes.add(
                    "The JVM shares no counters, as with -XX:+PerfDisableSharedMem, so its GC and compiler are not seen.");
        }
        // Before Java 11 a dump has no allocation figures, and the option for them is an error.
        if (!attached.command("help Thread.print").contains("-e :")) {
            dumpCommand = "Thread.print";
        }
        List<DumpedThread> idle = DumpedThread.parse(attached.command(dumpCommand));
        Threads.sleep(BETWEEN_IDLE_DUMPS);
        threads = new ThreadSampler(idle, DumpedThread.parse(attached.command(dumpCommand)));
        cpuWait = new CpuWaitTime(pid);
        jvm = attached;
    }

    private String metricsUrl() {
        return Credentials.maskUrl(String.valueOf(spec.metrics()));
    }
}
