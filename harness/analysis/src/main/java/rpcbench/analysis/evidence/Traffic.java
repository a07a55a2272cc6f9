package rpcbench.analysis.evidence;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;
import rpcbench.core.FailureKind;
import rpcbench.model.ImportedResult;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.ProcessRecord;
import rpcbench.model.RequestCounts;
import rpcbench.model.TrialRecord;

/**
 * What some drivers measured, added up.
 *
 * @param seconds the total length of their windows, where drivers that ran together count once
 * @param consumerRetries the further attempts that consumers made for these requests
 */
public record Traffic(List<LoadResult> results, double seconds, long consumerRetries) {
    /** Results whose lengths are this close count as having run together throughout. */
    public static final double ALIKE = 0.95;

    public Traffic(List<LoadResult> results, double seconds) {
        this(results, seconds, 0);
    }

    /** All the drivers and consumers of some trials. */
    public static Traffic of(List<TrialRecord> trials, double seconds) {
        return new Traffic(
                trials.stream().flatMap(trial -> trial.drivers().stream()).toList(),
                seconds,
                trials.stream()
                        .flatMap(trial -> trial.processes().stream())
                        .mapToLong(ProcessRecord::retries)
                        .sum());
    }

    public static Traffic of(LoadResult result) {
        return new Traffic(List.of(result), result.seconds());
    }

    public double throughput() {
        return stated().isEmpty() ? aSecond(LoadResult::okInWindow) : statedRate(ImportedResult::throughput);
    }

    /** What imported results say of themselves; empty for any others. */
    public List<ImportedResult> stated() {
        return results.stream().map(LoadResult::stated).filter(Objects::nonNull).toList();
    }

    /** The length of the shortest imported result over that of the longest; 1 if some do not say. */
    public double statedOverlap() {
        var lengths = stated().stream()
                .mapToDouble(one -> Objects.requireNonNullElse(one.seconds(), 0.0))
                .summaryStatistics();
        return lengths.getMin() == 0 ? 1 : lengths.getMin() / lengths.getMax();
    }

    /** Rates add up only over a time that they share. Results of unequal length are spread over the longest. */
    public double statedRate(ToDoubleFunction<ImportedResult> rate) {
        double longest = results.stream().mapToDouble(LoadResult::seconds).max().orElseThrow();
        boolean alike = statedOverlap() >= ALIKE;
        return results.stream()
                .mapToDouble(result ->
                        rate.applyAsDouble(requireNonNull(result.stated())) * (alike ? 1 : result.seconds() / longest))
                .sum();
    }

    /** The rate of something that is counted in the windows. */
    public double aSecond(ToLongFunction<LoadResult> count) {
        double total = results.stream()
                .mapToDouble(result -> result.corrected(count.applyAsLong(result)))
                .sum();
        return seconds > 0 ? total / seconds : 0;
    }

    public long total(ToLongFunction<LoadResult> figure) {
        return results.stream().mapToLong(figure).sum();
    }

    public RequestCounts requests() {
        return new RequestCounts(total(LoadResult::ok), total(LoadResult::failed));
    }

    /** How often a request was tried, with the retries of drivers and consumers; empty if nothing counted that. */
    public Optional<Long> attempts() {
        List<Long> counted = details().stream()
                .map(LoadResult.Detail::attempts)
                .filter(Objects::nonNull)
                .toList();
        if (counted.size() < results.size()) {
            // ab and wrk try each request once.
            return consumerRetries == 0
                    ? Optional.empty()
                    : Optional.of(requests().total() + consumerRetries);
        }
        return counted.stream().reduce(Long::sum).map(sent -> sent + consumerRetries);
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
