package rpcbench.analysis.studies;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.CallTime;
import rpcbench.analysis.evidence.Chain;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.PoolUsage;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.model.watch.ServiceReading.Figure;

/**
 * What was seen of a watched service, beside what it cost. Levels are the highest that were read.
 *
 * @param cores how many it may use
 * @param compilerPercent 100 is one compiler thread that works all the time
 * @param threadPools those that serve requests, from its thread dumps
 * @param meteredPools from its metrics
 * @param notes what could not be seen, and why
 * @param tiers this service and the others that were watched with it; absent if it was the only one
 */
public record ServiceSummary(
        @Nullable Double cores,
        @Nullable Long threads,
        @Nullable Long openFiles,
        @Nullable Long heapBytes,
        @Nullable Double compilerPercent,
        int threadDumps,
        List<PoolUsage> threadPools,
        List<ServiceUsage.MeteredPool> meteredPools,
        List<String> notes,
        List<CallTime> callTime,
        @Nullable List<TierSummary> tiers) {
    /** One tier of a chain. Its CPU time is divided by the load's calls, however many of its own those make. */
    public record TierSummary(
            String name,
            @Nullable Double cpuPercent,
            @Nullable Double cpuUsPerCall,
            @Nullable Double gcPercent,
            @Nullable Long residentBytes,
            List<PoolUsage> threadPools,
            List<ServiceUsage.MeteredPool> meteredPools) {}

    public static Optional<ServiceSummary> of(Evidence cell) {
        return Chain.of(cell).map(chain -> {
            ServiceUsage service = chain.entry();
            return new ServiceSummary(
                    service.peak(Figure.CORES).orElse(null),
                    peak(service, Figure.THREADS),
                    peak(service, Figure.OPEN_FILES),
                    peak(service, Figure.HEAP_BYTES),
                    percent(service, Figure.JIT_SECONDS),
                    service.threadDumps(),
                    threadPools(service),
                    service.meteredPools(),
                    chain.tiers().stream()
                            .flatMap(tier -> tier.notes().stream()
                                    .map(note -> chain.hasSeveralTiers() ? tier.name() + ": " + note : note))
                            .toList(),
                    CallTime.of(chain),
                    chain.hasSeveralTiers()
                            ? chain.tiers().stream()
                                    .map(tier -> summary(chain, tier))
                                    .toList()
                            : null);
        });
    }

    private static TierSummary summary(Chain chain, ServiceUsage tier) {
        return new TierSummary(
                tier.name(),
                percent(tier, Figure.CPU_SECONDS),
                tier.rate(Figure.CPU_SECONDS)
                        .flatMap(cores -> chain.perCall(1e6 * cores))
                        .orElse(null),
                percent(tier, Figure.GC_SECONDS),
                peak(tier, Figure.RESIDENT_BYTES),
                threadPools(tier),
                tier.meteredPools());
    }

    private static List<PoolUsage> threadPools(ServiceUsage service) {
        return service.servingPools().stream()
                .filter(pool -> pool.busy() > 0
                        || pool.kind() != null
                        || pool.equals(service.servingPools().get(0)))
                .map(PoolUsage::withCommonPlacesOnly)
                .toList();
    }

    private static @Nullable Double percent(ServiceUsage service, Figure figure) {
        return service.rate(figure).map(share -> 100 * share).orElse(null);
    }

    private static @Nullable Long peak(ServiceUsage service, Figure figure) {
        return service.peak(figure).map(Math::round).orElse(null);
    }
}
