package rpcbench.agent.watch;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import rpcbench.core.Threads;
import rpcbench.model.watch.SampledStack.Figure;

/** Samples waiting virtual threads with thread dumps. They are on no thread of the system, so a profiler misses them. */
final class VirtualThreadWaits {
    private static final Duration INTERVAL = Duration.ofMillis(200);

    private final CompletableFuture<List<Taken>> taken = new CompletableFuture<>();
    private volatile boolean stopped;

    /** A dump, and the time that it stands for. */
    private record Taken(ThreadDumper.Dump dump, double micros) {}

    /** Starts at once, and stops by itself after the limit. */
    VirtualThreadWaits(ThreadDumper dumper, Duration limit) {
        Threads.start("virtual-thread-waits", () -> {
            List<Taken> dumps = new ArrayList<>();
            try {
                sample(dumper, System.nanoTime() + limit.toNanos(), dumps);
                taken.complete(dumps);
            } catch (IOException | RuntimeException e) {
                taken.complete(List.of());
            }
        });
    }

    void stop() {
        stopped = true;
    }

    void addTo(StackCounts counts) throws IOException {
        for (Taken each : taken.join()) {
            each.dump.threads().stream()
                    .filter(thread -> thread.isVirtual() && !thread.runnable())
                    .forEach(thread -> counts.add(Figure.WAIT, thread.frames(), 1, each.micros));
        }
    }

    private void sample(ThreadDumper dumper, long deadline, List<Taken> dumps) throws IOException {
        long last = System.nanoTime();
        while (!stopped && last - deadline < 0) {
            Threads.sleep(INTERVAL);
            ThreadDumper.Dump dump = dumper.dump();
            if (dump.allThreadsJson() == null) {
                return;
            }
            long now = System.nanoTime();
            dumps.add(new Taken(dump, (now - last) / 1e3));
            last = now;
        }
    }
}
