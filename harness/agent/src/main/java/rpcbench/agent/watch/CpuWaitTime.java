package rpcbench.agent.watch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** How long the threads of some processes were ready to run, but had no core. Only Linux counts this. */
final class CpuWaitTime {
    private Map<String, Long> lastNanos = Map.of();
    private long totalNanos;

    /** A running total. It lacks what a thread waited between the last reading and its end. */
    synchronized Optional<Double> readSeconds(List<ProcessHandle> processes) {
        Map<String, Long> nanos = new HashMap<>();
        for (ProcessHandle process : processes) {
            File threads = new File("/proc/" + process.pid() + "/task");
            for (File thread : Objects.requireNonNullElse(threads.listFiles(), new File[0])) {
                waitedNanos(thread).ifPresent(waited -> nanos.put(thread.getName(), waited));
            }
        }
        nanos.forEach((id, waited) -> totalNanos += Math.max(0, waited - lastNanos.getOrDefault(id, 0L)));
        lastNanos = nanos;
        // A kernel that does not count gives zeros.
        return Optional.of(totalNanos / 1e9).filter(seconds -> seconds > 0 && !nanos.isEmpty());
    }

    /** The file holds the time on a core, the time waiting for one, and the number of turns. */
    private static Optional<Long> waitedNanos(File thread) {
        try {
            return Optional.of(Long.valueOf(
                    Files.readString(thread.toPath().resolve("schedstat")).split(" ", -1)[1]));
        } catch (IOException ended) {
            return Optional.empty();
        }
    }
}
