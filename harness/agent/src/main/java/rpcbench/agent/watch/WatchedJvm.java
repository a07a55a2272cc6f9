package rpcbench.agent.watch;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Threads;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;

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

    long pid() {
        return pid;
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

    /** The thread dumps of one window. Not thread-safe. */
    final class Inspection {
        private final Connections connections;
        private final ThreadDumper dumper;
        private final ThreadSampler sampler;
        private final List<Taken> taken = new ArrayList<>();

        private record Taken(double second, AwaitedPorts ports, ThreadDumper.Dump dump) {}

        private Inspection(Connections connections) throws IOException {
            this.connections = connections;
            dumper = new ThreadDumper(attach());
            ThreadDumper.Dump idle = dumper.dump();
            Threads.sleep(BETWEEN_IDLE_DUMPS);
            ThreadDumper.Dump stillIdle = dumper.dump();
            sampler = new ThreadSampler(idle.threads(), stillIdle.threads());
        }

        /** It knows of the dumps once {@link #samples} has read them. */
        ThreadSampler sampler() {
            return sampler;
        }

        /** The JVM pauses meanwhile. The dump is kept only if the load is still running when it is done. */
        void dump(double second, BooleanSupplier loadRuns) {
            try {
                Taken next = new Taken(second, AwaitedPorts.read(pid, connections), dumper.dump());
                if (loadRuns.getAsBoolean()) {
                    taken.add(next);
                }
            } catch (IOException e) {
                dumpFailed(e);
            }
        }

        /** Call it once, after the last dump. */
        List<ServiceWatch.ThreadSample> samples() {
            List<ServiceWatch.ThreadSample> samples = new ArrayList<>();
            for (Taken each : taken) {
                try {
                    samples.add(
                            new ServiceWatch.ThreadSample(each.second, sampler.add(each.dump.threads(), each.ports)));
                } catch (IOException e) {
                    dumpFailed(e);
                }
            }
            return samples;
        }

        private void dumpFailed(IOException e) {
            notes.accept("Some thread dumps failed: " + e.getMessage() + ".");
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
