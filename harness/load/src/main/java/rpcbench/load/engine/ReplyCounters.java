package rpcbench.load.engine;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.RequestOrigins;
import rpcbench.model.Latencies;
import rpcbench.model.ReplyBreakdown;
import rpcbench.model.ReportedFailures;
import rpcbench.model.RequestCounts;

/** Counts and times one event loop's replies by their outcome, and keeps a sample of each kind of failure. */
final class ReplyCounters {
    private static final int MAX_OUTCOMES = 32;
    private static final int MAX_SAMPLES = 64;
    private static final int MAX_OUTCOME_CHARS = 60;
    private static final String OTHER = "(other)";

    private final Map<String, Outcome> outcomes = new HashMap<>();
    private final Map<String, LoadCounters.Failure> samples = new HashMap<>();

    private @Nullable ReportedFailures reported;

    private static final class Outcome {
        private final Histogram latency = Latencies.newHistogram();
        private long ok;
        private long failed;

        Outcome add(Outcome other) {
            latency.add(other.latency);
            ok += other.ok;
            failed += other.failed;
            return this;
        }
    }

    /** @param latencyNanos negative for a request that was not due in the window */
    void count(String value, boolean ok, long latencyNanos) {
        Outcome outcome = outcomes.computeIfAbsent(
                outcomes.size() < MAX_OUTCOMES || outcomes.containsKey(value) ? value : OTHER, first -> new Outcome());
        outcome.ok += ok ? 1 : 0;
        outcome.failed += ok ? 0 : 1;
        if (latencyNanos >= 0) {
            outcome.latency.recordValue(latencyNanos);
        }
    }

    /** Each named exception is a kind of its own, and so is each outcome of a kind. */
    void sample(LoadCounters.Failure failure, @Nullable String outcome) {
        String exception = failure.exception();
        String kind = exception != null
                ? exception
                : outcome != null && outcomes.containsKey(outcome)
                        ? failure.kind() + " " + outcome
                        : failure.kind().toString();
        if (samples.size() < MAX_SAMPLES) {
            samples.putIfAbsent(kind, failure);
        }
    }

    void addReported(@Nullable ReportedFailures more) {
        if (more != null) {
            reported = reported == null ? more : reported.plus(more);
        }
    }

    void add(ReplyCounters other) {
        addReported(other.reported);
        other.outcomes.forEach((value, outcome) ->
                outcomes.computeIfAbsent(value, first -> new Outcome()).add(outcome));
        other.samples.forEach((kind, failure) ->
                samples.merge(kind, failure, (one, another) -> one.number() <= another.number() ? one : another));
    }

    /** Absent if there is nothing to tell. */
    @Nullable
    ReplyBreakdown result(PreparedTarget target) {
        RequestOrigins origins = target.origins();
        if (origins == null || (outcomes.isEmpty() && samples.isEmpty())) {
            return null;
        }
        Map<String, Outcome> named = new HashMap<>();
        outcomes.forEach((value, outcome) -> named.computeIfAbsent(label(target, value), first -> new Outcome())
                .add(outcome));
        Map<String, ReplyBreakdown.Outcome> counted = new TreeMap<>();
        named.forEach((value, outcome) -> counted.put(
                value,
                new ReplyBreakdown.Outcome(
                        new RequestCounts(outcome.ok, outcome.failed), Latencies.of(outcome.latency))));
        Map<String, String> shown = new TreeMap<>();
        samples.forEach((kind, failure) -> {
            String origin = origins.describe(failure.request(), failure.number());
            shown.put(label(target, kind), failure.shown(target) + (origin.isEmpty() ? "" : " (" + origin + ")"));
        });
        return new ReplyBreakdown(counted, shown, reported);
    }

    private static String label(PreparedTarget target, String value) {
        return value.isEmpty()
                ? "(empty)"
                : StringUtils.abbreviate(
                        target.scrubber().apply(value).replaceAll("\\p{Cntrl}", " "), MAX_OUTCOME_CHARS);
    }
}
