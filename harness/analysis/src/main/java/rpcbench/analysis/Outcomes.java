package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.ReplyBreakdown;
import rpcbench.model.ReportedFailures;
import rpcbench.model.RequestCounts;

/**
 * A service's own answers, over all drivers and trials.
 *
 * @param outcomes by the value of the {@code count-by} field or of the result code, or by the name of an exception
 * @param failureSamples one message for each kind of failure
 * @param reported absent if no reply had a result code or a success flag, or if {@code expect} judged them
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Outcomes(
        Map<String, Outcome> outcomes,
        Map<String, String> failureSamples,
        @Nullable ReportedFailures reported) {
    public static final Outcomes NONE = new Outcomes(Map.of(), Map.of(), null);

    /**
     * The replies that had one value.
     *
     * @param latencyMs of the failed ones too
     */
    public record Outcome(RequestCounts requests, @Nullable Percentiles latencyMs) {}

    static Outcomes of(Traffic traffic) {
        Map<String, List<ReplyBreakdown.Outcome>> parts = new TreeMap<>();
        Map<String, String> samples = new TreeMap<>();
        traffic.details().stream()
                .map(LoadResult.Detail::replies)
                .filter(Objects::nonNull)
                .forEach(replies -> {
                    replies.outcomes()
                            .forEach((value, part) -> parts.computeIfAbsent(value, first -> new ArrayList<>())
                                    .add(part));
                    replies.failureSamples().forEach(samples::putIfAbsent);
                });
        Map<String, Outcome> outcomes = new TreeMap<>();
        parts.forEach((value, own) -> outcomes.put(
                value,
                new Outcome(
                        own.stream()
                                .map(ReplyBreakdown.Outcome::requests)
                                .reduce(RequestCounts::plus)
                                .orElseThrow(),
                        Percentiles.of(Latencies.merge(own.stream().map(ReplyBreakdown.Outcome::latency)), true))));
        return new Outcomes(
                outcomes,
                samples,
                traffic.details().stream()
                        .flatMap(detail -> Stream.ofNullable(detail.replies()))
                        .flatMap(replies -> Stream.ofNullable(replies.reported()))
                        .reduce(ReportedFailures::plus)
                        .orElse(null));
    }
}
