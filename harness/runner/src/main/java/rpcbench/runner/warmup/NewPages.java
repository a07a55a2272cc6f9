package rpcbench.runner.warmup;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.model.ProcessRecord;

/**
 * Counts the pages of memory that processes touch for the first time. Such a page fault also makes the process larger. The
 * faults of memory that is freed and taken again do not, and they are part of a steady load.
 */
final class NewPages {
    private static final int PAGE_BYTES = 4096;

    private final Map<String, Long> residentBytes = new HashMap<>();

    /** Of the process that touched most during one trial; null if none of them could count its page faults. */
    @Nullable
    Double perSecond(List<ProcessRecord> processes) {
        return processes.stream()
                .flatMap(process -> perSecond(process).stream())
                .max(Double::compare)
                .orElse(null);
    }

    /** A process that has no descriptor left cannot read its count, so either end of the window can lack one. */
    private Optional<Double> perSecond(ProcessRecord process) {
        long residentBefore =
                Objects.requireNonNullElse(residentBytes.put(process.name(), process.residentBytes()), 0L);
        Long first = process.window().get(0).jvm().pageFaults();
        Long last = process.last().jvm().pageFaults();
        if (first == null || last == null || process.seconds() <= 0) {
            return Optional.empty();
        }
        return Optional.of(count(last - first, process.residentBytes() - residentBefore) / process.seconds());
    }

    static long count(long pageFaults, long residentGrowthBytes) {
        return Math.max(0, Math.min(pageFaults, residentGrowthBytes / PAGE_BYTES));
    }
}
