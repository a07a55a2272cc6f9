package rpcbench.agent.watch;

import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.linux.TcpSocket;
import rpcbench.core.FailureKind;
import rpcbench.model.watch.JvmSettings;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.Tier;
import rpcbench.process.control.PeerException;

/**
 * Watches one tier, window after window. In an ordinary window it only reads counters, which does not disturb the service.
 * What it cannot see becomes a note, and never stops the load.
 */
final class ServiceWatcher implements AutoCloseable {
    private final TierLocation location;
    private final Set<String> notes = new CopyOnWriteArraySet<>();
    private final Connections connections = new Connections();
    private final @Nullable ProcessTree processes;
    private final @Nullable WatchedMetrics metrics;
    private final @Nullable WatchedJvm jvm;
    private final JvmProfiler profiler;
    private WatchedJvm.@Nullable Inspection inspection;
    private boolean inspecting;
    private @Nullable WatchWindow window;

    ServiceWatcher(TierLocation location) {
        this.location = location;
        notes.addAll(location.notes());
        processes = location.process() == null ? null : new ProcessTree(location.process());
        jvm = processes == null ? null : findJvm(processes.members());
        profiler = new JvmProfiler(jvm);
        metrics = location.metrics() == null ? null : new WatchedMetrics(location.metrics(), notes::add);
    }

    /** What cannot be seen, and why. */
    List<String> notes() {
        return List.copyOf(notes);
    }

    /** The counters of its processes and its JVM now. Without a pid there are none. */
    ServiceReading read(double second) {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        if (processes != null) {
            figures.putAll(processes.read());
            if (figures.isEmpty()) {
                notes.add("Process " + processes.pid() + " has ended.");
            } else if (jvm != null) {
                figures.putAll(jvm.read());
            }
        }
        return new ServiceReading(second, figures);
    }

    /** Whether an inspection would see more than an ordinary window does. */
    boolean needsInspection() {
        return (jvm != null && jvm.isAttachable()) || (metrics != null && metrics.isLarge());
    }

    /** Makes the next window an inspection, which disturbs the service. Call it while the service has no load. */
    synchronized void prepareInspection() {
        inspecting = true;
        inspection = jvm == null ? null : jvm.inspect(connections).orElse(null);
    }

    /** Starts sampling at {@code fromNanos}. Without a length, it goes on until {@link #end}. */
    synchronized void begin(long fromNanos, @Nullable Duration length) {
        Optional.ofNullable(window).ifPresent(WatchWindow::end);
        window = new WatchWindow(
                this,
                metrics != null && (inspecting || !metrics.isLarge()) ? metrics : null,
                inspecting,
                inspection,
                fromNanos,
                length);
        inspecting = false;
        inspection = null;
    }

    /** Returns at once, unless the window is an inspection that has not yet seen enough. */
    synchronized void awaitEnoughSamples() {
        Optional.ofNullable(window).ifPresent(WatchWindow::awaitEnoughSamples);
    }

    /** Takes the window's last samples, without waiting for them. */
    synchronized void stopSampling() {
        Optional.ofNullable(window).ifPresent(WatchWindow::stop);
    }

    /** Ends the window, if it has not ended by itself. */
    synchronized ServiceWatch end() {
        WatchWindow last = Optional.ofNullable(window).orElseThrow();
        window = null;
        return last.end();
    }

    /** Reads back whether its JVM has these system properties. */
    JvmSettings readJvmSettings(Map<String, String> properties) {
        try {
            if (jvm != null && jvm.isAttachable()) {
                return JvmSettingsReader.read(jvm.attach(), properties);
            }
        } catch (IOException e) {
            notes.add("The JVM's settings could not be read back: " + FailureKind.describe(e) + ".");
        }
        return JvmSettings.unread(jvm != null);
    }

    /** Profiles its JVM. */
    JvmProfiler profiler() {
        return profiler;
    }

    @Override
    public synchronized void close() {
        if (window != null) {
            end();
        }
        try {
            profiler.close();
        } catch (PeerException e) {
            notes.add(String.valueOf(e.getMessage()));
        }
    }

    List<ProcessHandle> processes() {
        return processes == null ? List.of() : processes.members();
    }

    /** What it listens on and is connected to now. */
    Tier tier() {
        List<TcpSocket> sockets = TcpSocket.of(processes());
        return new Tier(
                location.name(), jvm != null, false, Connections.listening(sockets), connections.peers(sockets));
    }

    /** Of several JVMs, the service is the one that serves the load's port, or else the newest: the others started it. */
    private @Nullable WatchedJvm findJvm(List<ProcessHandle> oldestFirst) {
        List<ProcessHandle> members = oldestFirst.stream()
                .sorted(Comparator.comparing(location.servers()::contains))
                .toList();
        for (int i = members.size() - 1; i >= 0; i--) {
            long pid = members.get(i).pid();
            try {
                if (HotSpot.runsJvm(pid)) {
                    return new WatchedJvm(pid, notes::add);
                }
            } catch (IOException e) {
                notes.add("Cannot look into process %d, so only its CPU and memory are seen: %s."
                        .formatted(pid, e.getMessage()));
                return null;
            }
        }
        if (location.name() == null) {
            notes.add("The service is not a JVM, so only its CPU, memory, threads and open files are seen.");
        }
        return null;
    }
}
