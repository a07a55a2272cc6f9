package rpcbench.agent;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Threads;
import rpcbench.model.HostRecord;
import rpcbench.process.control.PeerException;
import rpcbench.process.control.Sample;
import rpcbench.process.control.ServiceControl;

/** Samples some processes and their host over one window: at its start, at its end, and about each second between. */
final class WindowSampler {
    /** Past this many seconds, samples are further apart. */
    private static final int MAX_SAMPLES = 600;

    private static final int MAX_STEP_SECONDS = 5;

    private final Map<String, List<Sample>> samples = new HashMap<>();
    private HostProbe.@Nullable Counters before;
    private int reported;

    private final List<ChildProcess> children;
    private final HostProbe probe;
    private final boolean openEnded;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final CompletableFuture<Agent.Watched> result;

    WindowSampler(List<ChildProcess> children, HostProbe probe, long fromNanos, @Nullable Duration length) {
        this.children = children;
        this.probe = probe;
        openEnded = length == null;
        result = CompletableFuture.supplyAsync(() -> watch(fromNanos, length), task -> Threads.start("watch", task));
    }

    /** Waits for the window's end, or if it has no length, ends it. */
    Agent.Watched end() {
        if (openEnded) {
            cancel();
        }
        try {
            return result.join();
        } catch (CompletionException e) {
            throw new PeerException(PeerException.explain(requireNonNull(e.getCause())));
        }
    }

    void cancel() {
        ended.complete(true);
    }

    private Agent.Watched watch(long fromNanos, @Nullable Duration length) {
        Threads.sleepUntil(fromNanos);
        sample();
        long steps = length == null
                ? Long.MAX_VALUE
                : Math.max(1 + length.toSeconds() / MAX_STEP_SECONDS, Math.min(MAX_SAMPLES, length.toSeconds()));
        long stepNanos = length == null ? Duration.ofSeconds(1).toNanos() : length.toNanos() / steps;
        boolean over = false;
        for (long step = 1; step <= steps && !over; step++) {
            long waitNanos = fromNanos + step * stepNanos - System.nanoTime();
            over = ended.copy()
                    .completeOnTimeout(false, waitNanos, TimeUnit.NANOSECONDS)
                    .join();
            sample();
        }
        return from(0);
    }

    /** The samples since the last call. */
    Agent.@Nullable Watched soFar() {
        if (result.isCompletedExceptionally()) {
            return end();
        }
        synchronized (this) {
            if (before == null) {
                return null;
            }
            Agent.Watched fresh = from(reported);
            reported = samples.values().stream().mapToInt(List::size).min().orElse(0);
            return fresh;
        }
    }

    private synchronized Agent.Watched from(int first) {
        HostRecord host = probe.since(requireNonNull(before));
        Map<String, Long> resident = children.stream()
                .collect(Collectors.toMap(ChildProcess::name, child -> probe.residentBytes(child.pid())));
        return new Agent.Watched(
                samples.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                own -> own.getValue().stream().skip(first).toList())),
                resident,
                host);
    }

    private synchronized void sample() {
        for (ChildProcess child : children) {
            samples.computeIfAbsent(child.name(), name -> new ArrayList<>())
                    .add(child.ask(Agent.ANSWER_LIMIT, ServiceControl::sample));
        }
        if (before == null) {
            before = probe.counters();
        }
    }
}
