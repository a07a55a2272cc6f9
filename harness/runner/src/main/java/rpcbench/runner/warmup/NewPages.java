package rpcbench.runner.warmup;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rpcbench.model.ProcessRecord;

/**
 * Counts the pages of memory that processes touch for the first time. Such a page fault also makes the process larger. The
 * faults of memory that is freed and taken again do not, and they are part of a steady load.
 */
final class NewPages {
    private static final int PAGE_BYTES = 4096;

    private final Map<String, Long> residentBytes = new HashMap<>();

    /** Of the process that touched most during one trial; null if the system does not count page faults. */
    @Nullable
    Double perSecond(List<ProcessRecord> processes) {
        return processes.stream()
                .filter(process -> process.last().jvm().pageFaults() != null && process.seconds() > 0)
                .map(process -> count(process) / process.seconds())
                .max(Double::compare)
                .orElse(null);
    }

    private long count(ProcessRecord process) {
        long before = Objects.requireNonNullElse(residentBytes.put(process.name(), process.residentBytes()), 0L);
        long faults = process.grew(sample -> requireNonNull(sample.jvm().pageFaults()));
        return count(faults, process.residentBytes() - before);
    }

    static long count(long pageFaults, long residentGrowthBytes) {
        return Math.max(0, Math.min(pageFaults, residentGrowthBytes / PAGE_BYTES));
    }
}
