package rpcbench.process.control;

import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the counters of this JVM. Thread-safe. */
public final class JvmSampler {
    private static final int MINOR_FAULTS_FIELD = 7;
    private static final int MAJOR_FAULTS_FIELD = 9;

    private final UnixOperatingSystemMXBean system =
            (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final List<GarbageCollectorMXBean> pauses = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> !collector.getName().contains("Cycles"))
            .toList();
    private final List<String> heapPools = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(pool -> pool.getName())
            .toList();
    private final Predicate<Thread> doesIo;
    private Map<Long, Long> allocatedByThread = Map.of();
    private long allocatedBytes;

    /** @param doesIo picks the threads whose CPU time is kept one by one */
    public JvmSampler(Predicate<Thread> doesIo) {
        this.doesIo = doesIo;
    }

    public synchronized Sample sample(Supplier<Sample.Calls> calls) {
        long now = System.nanoTime();
        long cpuNanos = system.getProcessCpuTime();
        Sample.Calls counted = calls.get();
        Runtime runtime = Runtime.getRuntime();
        return new Sample(
                now,
                new Sample.Jvm(
                        cpuNanos,
                        Optional.ofNullable(ManagementFactory.getCompilationMXBean())
                                .map(compiler -> compiler.getTotalCompilationTime())
                                .orElse(0L),
                        pauses.stream()
                                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                                .sum(),
                        pauses.stream()
                                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                                .sum(),
                        allocatedBytes(),
                        runtime.totalMemory() - runtime.freeMemory(),
                        runtime.maxMemory(),
                        threads.getThreadCount(),
                        openFiles(),
                        system.getMaxFileDescriptorCount(),
                        runtime.availableProcessors(),
                        ioThreadCpu(),
                        heapAfterGc(),
                        pageFaults()),
                counted);
    }

    /** This process's minor and major page faults so far. Null if there is no /proc, or no descriptor to read it with. */
    public static @Nullable Long pageFaults() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"), StandardCharsets.ISO_8859_1);
            // The program's name comes first, in brackets, and may itself hold spaces and brackets.
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return Long.parseLong(fields[MINOR_FAULTS_FIELD]) + Long.parseLong(fields[MAJOR_FAULTS_FIELD]);
        } catch (IOException absent) {
            return null;
        }
    }

    /** The heap in use after the latest collection. Collections that only mark objects report zero, and are skipped. */
    private @Nullable Long heapAfterGc() {
        return ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class).stream()
                .map(collector -> collector.getLastGcInfo())
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(info -> -info.getEndTime()))
                .map(info -> heapPools.stream()
                        .map(info.getMemoryUsageAfterGc()::get)
                        .filter(Objects::nonNull)
                        .mapToLong(usage -> usage.getUsed())
                        .sum())
                .filter(bytes -> bytes > 0)
                .findFirst()
                .orElse(null);
    }

    /** Java 17 has no total, and forgets a thread that has ended, so the total is kept here. */
    private long allocatedBytes() {
        long[] ids = threads.getAllThreadIds();
        long[] bytes = threads.getThreadAllocatedBytes(ids);
        Map<Long, Long> current = new HashMap<>();
        for (int i = 0; i < ids.length; i++) {
            if (bytes[i] >= 0) {
                current.put(ids[i], bytes[i]);
                allocatedBytes += bytes[i] - allocatedByThread.getOrDefault(ids[i], 0L);
            }
        }
        allocatedByThread = current;
        return allocatedBytes;
    }

    private long openFiles() {
        try {
            return system.getOpenFileDescriptorCount();
        } catch (InternalError noDescriptorLeftToCountWith) {
            return system.getMaxFileDescriptorCount();
        }
    }

    private Map<String, Long> ioThreadCpu() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] all = new Thread[root.activeCount() + 16];
        return Arrays.stream(all, 0, root.enumerate(all))
                .filter(doesIo)
                .collect(Collectors.toMap(
                        Thread::getName, thread -> Math.max(0, threads.getThreadCpuTime(thread.getId())), Long::sum));
    }
}
