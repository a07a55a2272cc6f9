package rpcbench.analysis.evidence;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.Requests;
import rpcbench.wire.FailureKind;

/**
 * What some drivers measured, added up.
 *
 * @param seconds the total length of their windows, where drivers that ran together count once
 */
public record Traffic(List<LoadResult> results, double seconds) {
    public static Traffic of(LoadResult result) {
        return new Traffic(List.of(result), result.seconds());
    }

    public double throughput() {
        return aSecond(LoadResult::okInWindow);
    }

    public double aSecond(ToLongFunction<LoadResult> figure) {
        return seconds > 0 ? total(figure) / seconds : 0;
    }

    public long total(ToLongFunction<LoadResult> figure) {
        return results.stream().mapToLong(figure).sum();
    }

    public Requests requests() {
        return new Requests(total(LoadResult::ok), total(LoadResult::failed));
    }

    public Map<FailureKind, Long> errors() {
        Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
        results.forEach(result -> result.errors().forEach((kind, count) -> errors.merge(kind, count, Long::sum)));
        return errors;
    }

    /** Decodes and merges every histogram, so keep what is needed of the result. */
    public Histogram latency() {
        return Latencies.merge(results.stream().map(LoadResult::latency));
    }

    /** Only the built-in generator gives these. */
    public List<LoadResult.Detail> details() {
        return results.stream().map(LoadResult::detail).filter(Objects::nonNull).toList();
    }

    /** The mean CPU use of one driver, where 1 is one core. */
    public double cpuCores() {
        return results.stream()
                .map(LoadResult::cpuCores)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .average()
                .orElse(0);
    }
}
