package rpcbench.agent;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.hardware.CentralProcessor.TickType;
import oshi.software.os.OSProcess;
import oshi.util.GlobalConfig;
import rpcbench.load.Tools;
import rpcbench.model.HostFacts;
import rpcbench.model.HostRecord;
import rpcbench.wire.Words;
import rpcbench.wire.settings.Choices;

/** Reads the facts and the counters of this host. */
final class HostProbe {
    /** What the agent itself is expected to take. */
    private static final long OWN_BYTES = 300L << 20;

    static {
        // OSHI would otherwise answer from a cache for 300 ms.
        GlobalConfig.set(GlobalConfig.OSHI_UTIL_MEMOIZER_EXPIRATION, 0);
    }

    private final SystemInfo system = new SystemInfo();
    private final CentralProcessor processor = system.getHardware().getProcessor();
    private final List<Integer> cpus = Optional.of(Kernel.allowedCpus())
            .filter(allowed -> !allowed.isEmpty())
            .orElseGet(() -> IntStream.range(0, processor.getLogicalProcessorCount())
                    .boxed()
                    .toList());
    private volatile String name = "";

    record Counters(
            long atNanos,
            List<Long> ticks,
            @Nullable Long listenOverflows,
            @Nullable Long segmentsSent,
            @Nullable Long segmentsResent,
            @Nullable Long throttledMicros,
            Map<String, Double> linkSeconds) {}

    HostFacts facts(String hostName) {
        name = hostName;
        UnixOperatingSystemMXBean limits = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Map<String, String> tools = new TreeMap<>();
        for (Choices.DriverKind tool : List.of(Choices.DriverKind.AB, Choices.DriverKind.WRK)) {
            Tools.version(tool).ifPresent(version -> tools.put(Words.of(tool), version));
        }
        String boot = Kernel.text("/proc/sys/kernel/random/boot_id");
        return new HostFacts(
                name,
                Integer.toHexString(
                        boot.isEmpty()
                                ? Long.hashCode(system.getOperatingSystem().getSystemBootTime())
                                : boot.hashCode()),
                processor.getProcessorIdentifier().getName().strip(),
                cpus,
                Runtime.getRuntime().availableProcessors(),
                limits.getTotalMemorySize(),
                Math.min(system.getHardware().getMemory().getAvailable(), limits.getTotalMemorySize() - OWN_BYTES),
                system.getOperatingSystem() + ", " + System.getProperty("os.arch"),
                System.getProperty("java.vm.name") + " " + Runtime.version() + " (" + System.getProperty("java.vendor")
                        + ")",
                Runtime.version().feature(),
                limits.getMaxFileDescriptorCount(),
                Kernel.localPorts(),
                Kernel.sysctl("net/ipv4/tcp_tw_reuse"),
                Kernel.sysctl("net/core/somaxconn"),
                tools,
                null);
    }

    Counters counters() {
        long[][] eachCpu = processor.getProcessorCpuLoadTicks();
        long[] ticks = new long[TickType.values().length];
        cpus.stream()
                .filter(cpu -> cpu < eachCpu.length)
                .forEach(cpu -> Arrays.setAll(ticks, type -> ticks[type] + eachCpu[cpu][type]));
        String snmp = Kernel.text("/proc/net/snmp");
        return new Counters(
                System.nanoTime(),
                Arrays.stream(ticks).boxed().toList(),
                Kernel.counter(Kernel.text("/proc/net/netstat"), "ListenOverflows"),
                Kernel.counter(snmp, "OutSegs"),
                Kernel.counter(snmp, "RetransSegs"),
                Kernel.valueAfter("/sys/fs/cgroup/cpu.stat", "throttled_usec"),
                Kernel.linkSeconds());
    }

    HostRecord since(Counters before) {
        Counters now = counters();
        double seconds = (now.atNanos() - before.atNanos()) / 1e9;
        double total = Math.max(1, ticks(before, now, TickType.values()));
        Long throttledMicros = grew(before.throttledMicros(), now.throttledMicros());
        return new HostRecord(
                name,
                ticks(
                                before,
                                now,
                                TickType.USER,
                                TickType.NICE,
                                TickType.SYSTEM,
                                TickType.IRQ,
                                TickType.SOFTIRQ,
                                TickType.STEAL)
                        / total,
                ticks(before, now, TickType.STEAL) / total,
                grew(before.listenOverflows(), now.listenOverflows()),
                Kernel.valueAfter("/proc/net/sockstat", "tw"),
                grew(before.segmentsSent(), now.segmentsSent()),
                grew(before.segmentsResent(), now.segmentsResent()),
                now.linkSeconds().entrySet().stream()
                        .map(link ->
                                (link.getValue() - before.linkSeconds().getOrDefault(link.getKey(), link.getValue()))
                                        / seconds)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                throttledMicros == null ? null : throttledMicros / 1e6);
    }

    long residentBytes(long pid) {
        OSProcess process = system.getOperatingSystem().getProcess((int) pid);
        return process == null ? 0 : process.getResidentMemory();
    }

    private static long ticks(Counters before, Counters now, TickType... types) {
        return Arrays.stream(types)
                .mapToLong(type ->
                        now.ticks().get(type.getIndex()) - before.ticks().get(type.getIndex()))
                .sum();
    }

    private static @Nullable Long grew(@Nullable Long before, @Nullable Long now) {
        return before == null || now == null ? null : now - before;
    }
}
