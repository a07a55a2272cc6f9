package rpcbench.analysis.sizing;

import java.util.List;
import org.HdrHistogram.Histogram;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.Units;
import rpcbench.model.Objective;
import rpcbench.model.RequestCounts;

/**
 * One term of an objective, held against some traffic.
 *
 * @param value in the term's unit. A failed request counts as infinitely slow, so a latency may be infinite
 */
public record TermResult(Objective.Term term, double value) {
    public static List<TermResult> of(Objective objective, Traffic traffic) {
        Histogram latency = traffic.latency();
        return objective.terms().stream()
                .map(term -> new TermResult(
                        term,
                        switch (term.subject()) {
                            case LATENCY -> millisAt(term.percentile(), latency, traffic.requests());
                            case ERRORS ->
                                traffic.requests().total() == 0
                                        ? 1
                                        : traffic.requests().failedShare();
                            case THROUGHPUT -> traffic.throughput();
                        }))
                .toList();
    }

    /** Each term that the traffic missed, with what was measured. */
    public static List<String> missed(Objective objective, Traffic traffic) {
        return of(objective, traffic).stream()
                .filter(term -> !term.isMet())
                .map(term -> term.describe(term.term().text()))
                .toList();
    }

    public boolean isMet() {
        return term.allows(value);
    }

    /** What was measured, as a clause in which the term goes by that name. */
    public String describe(String name) {
        return Double.isInfinite(value)
                ? "too many requests failed for " + name + " to hold"
                : name + " was " + found();
    }

    /** The value with its unit. */
    public String found() {
        return switch (term.subject()) {
            case LATENCY -> Double.isInfinite(value) ? "too many failed" : Units.figure(value) + " ms";
            case ERRORS -> Units.figure(100 * value) + "%";
            case THROUGHPUT -> Units.figure(value) + "/s";
        };
    }

    private static double millisAt(double percentile, Histogram latency, RequestCounts requests) {
        double among = percentile / (1 - requests.failedShare());
        return latency.getTotalCount() == 0 || among > 100 + 1e-9
                ? Double.POSITIVE_INFINITY
                : latency.getValueAtPercentile(among) / 1e6;
    }
}
