package rpcbench.analysis;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;
import rpcbench.model.watch.ServiceReading.Figure;

/**
 * What the JVMs of one role used, all together. Without a finished trial only {@code calls} and {@code oom} are there.
 *
 * @param cpuPercent 100 is one core
 * @param calls over whole trials
 * @param residentBytes the largest of any one JVM
 * @param shares of the calls, where there are several JVMs
 */
public record ResourceCost(
        @Nullable Double cpuPercent,
        long calls,
        boolean oom,
        @Nullable Double cpuUsPerCall,
        @Nullable Double allocatedBytesPerCall,
        @Nullable Double gcPercent,
        @Nullable Long residentBytes,
        @Nullable List<Double> shares) {
    public static ResourceCost of(Evidence cell, Role role) {
        if (role == Role.PROVIDER && cell.service().isPresent()) {
            return ofService(cell, cell.service().orElseThrow());
        }
        List<ProcessUsage> jvms = cell.jvms(role);
        boolean oom = cell.failures().stream().anyMatch(failure -> failure.oom() && failure.role() == role);
        if (jvms.isEmpty()) {
            return new ResourceCost(null, 0, oom, null, null, null, null, null);
        }
        List<Long> each =
                jvms.stream().map(jvm -> jvm.total(ProcessRecord::trialCalls)).toList();
        long calls = each.stream().mapToLong(Long::longValue).sum();
        boolean worked =
                jvms.stream().anyMatch(jvm -> jvm.grew(sample -> sample.calls().count()) > 0);
        return new ResourceCost(
                100 * jvms.stream().mapToDouble(ProcessUsage::cpuCores).sum(),
                calls,
                oom,
                worked ? ProcessUsage.perCall(jvms, sample -> sample.jvm().cpuNanos()) / 1e3 : null,
                worked ? ProcessUsage.perCall(jvms, sample -> sample.jvm().allocatedBytes()) : null,
                100 * jvms.stream().mapToDouble(ProcessUsage::gcShare).average().orElseThrow(),
                jvms.stream().mapToLong(ProcessUsage::peakResidentBytes).max().orElseThrow(),
                jvms.size() > 1 && calls > 0
                        ? each.stream().map(own -> (double) own / calls).toList()
                        : null);
    }

    /** A service that is watched from outside does not count its calls, so they are the generator's. */
    private static ResourceCost ofService(Evidence cell, ServiceUsage service) {
        double throughput = cell.traffic().throughput();
        Optional<Double> cpu = service.rate(Figure.CPU_SECONDS);
        return new ResourceCost(
                cpu.map(cores -> 100 * cores).orElse(null),
                cell.traffic().requests().ok(),
                false,
                cpu.filter(cores -> throughput > 0)
                        .map(cores -> cores * 1e6 / throughput)
                        .orElse(null),
                service.allocatedBytesPerSecond()
                        .filter(bytes -> throughput > 0)
                        .map(bytes -> bytes / throughput)
                        .orElse(null),
                service.rate(Figure.GC_SECONDS).map(share -> 100 * share).orElse(null),
                service.peak(Figure.RESIDENT_BYTES).map(Math::round).orElse(null),
                null);
    }
}
