package rpcbench.analysis.studies;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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
 */
public record ServiceSummary(
        @Nullable Long cores,
        @Nullable Long threads,
        @Nullable Long openFiles,
        @Nullable Long heapBytes,
        @Nullable Double compilerPercent,
        int threadDumps,
        List<PoolUsage> threadPools,
        List<ServiceUsage.MeteredPool> meteredPools,
        List<String> notes) {
    public static Optional<ServiceSummary> of(Evidence cell) {
        return cell.service()
                .map(service -> new ServiceSummary(
                        peak(service, Figure.CORES),
                        peak(service, Figure.THREADS),
                        peak(service, Figure.OPEN_FILES),
                        peak(service, Figure.HEAP_BYTES),
                        service.rate(Figure.JIT_SECONDS)
                                .map(share -> 100 * share)
                                .orElse(null),
                        service.threadDumps(),
                        service.servingPools().stream()
                                .map(PoolUsage::withCommonPlacesOnly)
                                .toList(),
                        service.meteredPools(),
                        service.notes()));
    }

    private static @Nullable Long peak(ServiceUsage service, Figure figure) {
        return service.peak(figure).map(Math::round).orElse(null);
    }
}
