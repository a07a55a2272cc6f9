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
import rpcbench.agent.linux.CpuQuota;
import rpcbench.agent.linux.LinuxCounters;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices;
import rpcbench.load.ExternalTools;
import rpcbench.model.HostFacts;
import rpcbench.model.HostRecord;

/** Reads the facts and the counters of this host. */
public final class HostProbe {
    /** The memory that the agent itself is expected to use. */
    private static final long OWN_BYTES = 300L << 20;

    static {
        // OSHI would otherwise answer from a cache for 300 ms.
        GlobalConfig.set(GlobalConfig.OSHI_UTIL_MEMOIZER_EXPIRATION, 0);
    }

    private final SystemInfo system = new SystemInfo();
    private final CentralProcessor processor = system.getHardware().getProcessor();
    private final List<Integer> cpus = Optional.of(LinuxCounters.allowedCpus())
            .filter(allowed -> !allowed.isEmpty())
            .orElseGet(() -> IntStream.range(0, processor.getLogicalProcessorCount())
                    .boxed()
                    .toList());
    private final Optional<CpuQuota> quota = CpuQuota.of(ProcessHandle.current().pid());
    private volatile String name = "";

    public record Counters(
            long atNanos,
            List<Long> ticks,
            @Nullable Long listenOverflows,
            @Nullable Long segmentsSent,
            @Nullable Long segmentsResent,
            CpuQuota.Throttled throttled,
            Map<String, Double> linkSeconds) {}

    public HostFacts facts(String hostName) {
        name = hostName;
        UnixOperatingSystemMXBean limits = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Map<String, String> tools = new TreeMap<>();
        for (Choices.DriverKind tool : List.of(Choices.DriverKind.AB, Choices.DriverKind.WRK)) {
            ExternalTools.version(tool).ifPresent(version -> tools.put(Words.of(tool), version));
        }
        String boot = LinuxCounters.text("/proc/sys/kernel/random/boot_id");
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
                LinuxCounters.localPorts(),
                LinuxCounters.sysctl("net/ipv4/tcp_tw_reuse"),
                LinuxCounters.sysctl("net/core/somaxconn"),
                tools,
                null);
    }

    public Counters counters() {
        long[][] eachCpu = processor.getProcessorCpuLoadTicks();
        long[] ticks = new long[TickType.values().length];
        cpus.stream()
                .filter(cpu -> cpu < eachCpu.length)
                .forEach(cpu -> Arrays.setAll(ticks, type -> ticks[type] + eachCpu[cpu][type]));
        String snmp = LinuxCounters.text("/proc/net/snmp");
        return new Counters(
                System.nanoTime(),
                Arrays.stream(ticks).boxed().toList(),
                LinuxCounters.counter(LinuxCounters.text("/proc/net/netstat"), "ListenOverflows"),
                LinuxCounters.counter(snmp, "OutSegs"),
                LinuxCounters.counter(snmp, "RetransSegs"),
                quota.map(CpuQuota::throttled).orElse(new CpuQuota.Throttled(0, 0)),
                LinuxCounters.linkSeconds());
    }

    public HostRecord since(Counters before) {
        Counters now = counters();
        double seconds = (now.atNanos() - before.atNanos()) / 1e9;
        double total = Math.max(1, ticks(before, now, TickType.values()));
        long throttledPeriods = now.throttled().periods() - before.throttled().periods();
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
                LinuxCounters.valueAfter("/proc/net/sockstat", "tw"),
                grew(before.segmentsSent(), now.segmentsSent()),
                grew(before.segmentsResent(), now.segmentsResent()),
                now.linkSeconds().entrySet().stream()
                        .map(link ->
                                (link.getValue() - before.linkSeconds().getOrDefault(link.getKey(), link.getValue()))
                                        / seconds)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                quota.isEmpty()
                        ? null
                        : (now.throttled().micros() - before.throttled().micros()) / 1e6,
                quota.map(limit -> new HostRecord.Quota(
                                limit.cores(), Math.min(1, throttledPeriods * limit.periodMicros() / 1e6 / seconds)))
                        .orElse(null));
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
