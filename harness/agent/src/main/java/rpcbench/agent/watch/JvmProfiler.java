package rpcbench.agent.watch;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.model.watch.SampledStack;
import rpcbench.process.control.PeerException;

/** Takes one profile of a service at a time. A profile stops by itself after its limit. Each failure is a {@link PeerException}. */
public final class JvmProfiler implements AutoCloseable {
    private final @Nullable WatchedJvm jvm;
    private @Nullable AttachedProfiler flameGraph;
    private @Nullable StackProfiler stacks;

    private interface Work<T> {
        T run() throws IOException;
    }

    JvmProfiler(@Nullable WatchedJvm jvm) {
        this.jvm = jvm;
    }

    public synchronized void startFlameGraph(Duration limit) {
        flameGraph = attempt(
                "did not start",
                () -> AttachedProfiler.start(attachable().attach(), "event=cpu,interval=5ms", "flame.html", limit));
    }

    /** The flame graph since the start, as a page of its own. */
    public synchronized String stopFlameGraph(String title) {
        AttachedProfiler running = Optional.ofNullable(flameGraph).orElseThrow();
        flameGraph = null;
        return attempt("gave no flame graph", () -> running.stop(title, Files::readString));
    }

    /**
     * A sample in compiled code is charged to the method of the next safepoint. That is right for a loop if loops have
     * safepoints, as they do under G1. Elsewhere DebugNonSafepoints is needed, which loading the profiler's library switches on. It
     * is the second choice, since it charges what the optimiser has rewritten to the call that was inlined last. The library also slows
     * virtual threads, so a JVM that has those is left as it is.
     */
    public synchronized void prepareStacks() {
        attempt("was not loaded", () -> {
            AttachedJvm attached = attachable().attach();
            if (!attached.command("VM.flags -all").matches("(?s).*UseCountedLoopSafepoints +:?= true.*")
                    && !new ThreadDumper(attached).mayUseVirtualThreads()) {
                AttachedProfiler.load(attached);
            }
            return attached;
        });
    }

    /** Call it while the service has no load. */
    public synchronized void startStacks(Duration limit) {
        stacks = attempt("did not start", () -> new StackProfiler(attachable().pid(), limit));
    }

    /** Where the service has computed, allocated and waited since the start. */
    public synchronized List<SampledStack> stopStacks() {
        StackProfiler running = Optional.ofNullable(stacks).orElseThrow();
        stacks = null;
        return attempt("gave no samples", running::stop);
    }

    @Override
    public synchronized void close() {
        if (flameGraph != null) {
            stopFlameGraph("");
        }
        if (stacks != null) {
            stopStacks();
        }
    }

    private WatchedJvm attachable() {
        if (jvm == null || !jvm.isAttachable()) {
            throw new PeerException(
                    jvm == null ? "the service is no JVM, or its pid is not known" : "its JVM cannot be attached to");
        }
        return jvm;
    }

    private static <T> T attempt(String failure, Work<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw new PeerException("the profiler " + failure + ": " + FailureKind.describe(e));
        }
    }
}
