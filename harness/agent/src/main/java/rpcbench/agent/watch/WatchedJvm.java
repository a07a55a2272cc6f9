package rpcbench.agent.watch;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Threads;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.ServiceReading.Figure;

/** A service's JVM. Its counters are read from a file. It is attached to only for an inspection or a profile. */
final class WatchedJvm {
    private static final Duration BETWEEN_IDLE_DUMPS = Duration.ofMillis(100);

    private final long pid;
    private final Consumer<String> notes;
    private final @Nullable JvmCounters counters;
    private final boolean attachable;

    WatchedJvm(long pid, Consumer<String> notes) throws IOException {
        this.pid = pid;
        this.notes = notes;
        counters = JvmCounters.of(pid).orElse(null);
        attachable = checkAttachable();
        if (attachable && counters == null) {
            notes.accept(
                    "The JVM shares no counters, as with -XX:+PerfDisableSharedMem, so its GC and compiler are not seen.");
        }
    }

    boolean isAttachable() {
        return attachable;
    }

    AttachedJvm attach() throws IOException {
        return new AttachedJvm(pid);
    }

    Map<Figure, Double> read() {
        try {
            return counters == null ? Map.of() : counters.read();
        } catch (IOException e) {
            notes.accept("Some readings of the JVM's counters failed: " + e.getMessage() + ".");
            return Map.of();
        }
    }

    /** Call it while the service has no load, and if possible when the load's connections are already open. */
    Optional<Inspection> inspect(Connections connections) {
        try {
            return attachable ? Optional.of(new Inspection(connections)) : Optional.empty();
        } catch (IOException e) {
            cannotAttach(e);
            return Optional.empty();
        }
    }

    /** The thread dumps of one window. */
    final class Inspection {
        private final Connections connections;
        private final ThreadDumper dumper;
        private final ThreadSampler sampler;

        private Inspection(Connections connections) throws IOException {
            this.connections = connections;
            dumper = new ThreadDumper(attach());
            List<DumpedThread> idle = dumper.dump();
            Threads.sleep(BETWEEN_IDLE_DUMPS);
            sampler = new ThreadSampler(idle, dumper.dump());
        }

        ThreadSampler sampler() {
            return sampler;
        }

        /** The JVM pauses meanwhile. Empty if it fails. */
        Optional<List<PoolState>> dump() {
            try {
                AwaitedPorts ports = AwaitedPorts.read(pid, connections, sampler.lastDump());
                return Optional.of(sampler.add(dumper.dump(), ports));
            } catch (IOException e) {
                notes.accept("Some thread dumps failed: " + e.getMessage() + ".");
                return Optional.empty();
            }
        }
    }

    private boolean checkAttachable() {
        try {
            HotSpot.requireAttachable(pid);
            return true;
        } catch (IOException e) {
            cannotAttach(e);
            return false;
        }
    }

    private void cannotAttach(IOException e) {
        notes.accept("Cannot attach to process %d, so its %s not seen: %s."
                .formatted(pid, counters == null ? "GC and thread pools are" : "thread pools are", e.getMessage()));
    }
}
