package rpcbench.report;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Interval;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.sizing.Capacity;
import rpcbench.analysis.sizing.Demand;
import rpcbench.analysis.sizing.SafeRate;
import rpcbench.analysis.sizing.SearchHistory;
import rpcbench.analysis.sizing.StepResult;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.model.CapacityGoal;
import rpcbench.model.Objective;
import rpcbench.model.RequestCounts;
import rpcbench.model.RunHeader;

/** What a capacity search adds to a report. */
public final class CapacityReport {
    private final Analysis analysis;
    private final CapacityGoal goal;
    private final List<Capacity> ranked;

    /**
     * One cell's result, as JSON has it.
     *
     * @param rate 0 if none met the objective; absent if the search is not over, or was given up
     * @param safeRate 0 if the service recovered from no rate; absent if none was sought, or that search did not end
     * @param bracket the rate, and the lowest that failed
     * @param outages how many steps were repeated because the service stopped answering; absent if none
     */
    record Found(
            String objective,
            @Nullable Double rate,
            @Nullable Double safeRate,
            @Nullable Interval bracket,
            boolean floor,
            List<String> floorBecause,
            List<Finding> limitedBy,
            @Nullable Integer outages,
            List<Step> steps,
            @Nullable SafeRateJson survive) {}

    /** @param latencyMs the objective's first latency, among the requests that succeeded */
    record Step(
            CapacityGoal.Phase phase,
            @Nullable Double rate,
            int connections,
            double seconds,
            double throughput,
            @Nullable Double latencyMs,
            RequestCounts requests,
            @Nullable Boolean met,
            List<String> missed) {}

    private record Saved(
            int format,
            String label,
            @JsonUnwrapped Found found,
            @JsonUnwrapped @Nullable Measurement measurement,
            @Nullable ResourceCost provider,
            @Nullable List<Saved> cells) {}

    public CapacityReport(Analysis analysis) {
        this.analysis = analysis;
        goal = requireNonNull(analysis.run().header().search());
        ranked = analysis.capacities().stream()
                .sorted(Comparator.comparingDouble(cell -> -cell.rate()))
                .toList();
    }

    /** Whether some cell meets the objective, and holds the target rate if there is one. */
    public boolean passes() {
        double rate = best().dependableRate();
        return rate > 0 && rate >= Objects.requireNonNullElse(goal.targetRate(), 0.0);
    }

    /** The best cell's measurement at its rate, and with several cells, each of them too. */
    public String json() {
        return Json.pretty(saved(
                best(),
                ranked.size() == 1
                        ? null
                        : analysis.capacities().stream()
                                .map(cell -> saved(cell, null))
                                .toList()));
    }

    Found found(Capacity cell) {
        return new Found(
                goal.objective().toString(),
                cell.hasResult() ? cell.rate() : null,
                safeRate(cell),
                cell.above() == null || cell.found() == null
                        ? null
                        : new Interval(cell.rate(), cell.above().result().rate()),
                !cell.floors().isEmpty(),
                cell.floors(),
                cell.limits(),
                cell.outages().isEmpty() ? null : cell.outages().size(),
                cell.steps().stream().map(step -> step(cell, step)).toList(),
                cell.safeRate().map(SafeRateJson::of).orElse(null));
    }

    /** The term that the plot follows. */
    Optional<Objective.Term> latencyTerm() {
        return goal.objective().terms().stream()
                .filter(term -> term.subject() == Objective.Subject.LATENCY)
                .findFirst();
    }

    String latencyName() {
        return latencyTerm().map(term -> term.text().replaceFirst("<.*", "")).orElse("p99") + " ms";
    }

    List<String> answer() {
        List<String> paragraphs = new ArrayList<>(List.of(sentence(ranked.get(0))));
        if (ranked.size() > 1 && ranked.get(0).rate() > 0) {
            List<String> alike = ranked.stream()
                    .skip(1)
                    .filter(cell -> cell.above() != null
                            && cell.above().result().rate() > ranked.get(0).rate())
                    .map(this::label)
                    .toList();
            paragraphs.add("That is the highest of " + Units.plural(ranked.size(), "cell")
                    + (alike.isEmpty() ? "" : ", though its bracket overlaps that of " + String.join(", ", alike))
                    + ". Each was searched once, and a machine's speed drifts, so close rates decide nothing.");
        }
        ranked.stream().flatMap(this::interruptions).forEach(paragraphs::add);
        Double wanted = goal.targetRate();
        if (wanted != null) {
            paragraphs.add(recommended()
                    .map(cell -> "For %s calls/s, the smallest setup that holds it is %s, at %s of its %s."
                            .formatted(
                                    Units.figure(wanted),
                                    label(cell),
                                    Units.percent(wanted / cell.dependableRate()),
                                    goal.survive() == null ? "capacity" : "safe rate"))
                    .orElse("No setup was seen to hold " + Units.figure(wanted)
                            + (goal.survive() == null ? " calls/s." : " calls/s through a burst.")
                            + (best().dependableRate() == 0
                                    ? ""
                                    : " It would take %s of the best, with no head-room."
                                            .formatted(Units.count(
                                                    Demand.machines(wanted, best().dependableRate(), 1))))));
        }
        return paragraphs;
    }

    /** Settings to paste, by what they are for. */
    Map<String, String> snippets() {
        return recommended()
                .filter(cell -> !cell.settings().hasTarget())
                .map(cell -> Snippets.of(cell.settings()))
                .orElse(Map.of());
    }

    Table table() {
        return Table.of(
                "Capacity",
                "Calls a second under " + goal.objective() + ". The capacity lies between the two rates.",
                ranked,
                List.of(
                        text("cell", this::label),
                        number(
                                "holds",
                                cell -> cell.found() != null
                                        ? Units.figure(cell.rate())
                                        : cell.hasResult() ? "no rate" : "unfinished"),
                        number(
                                "fails at",
                                cell -> cell.above() == null
                                        ? ""
                                        : Units.figure(cell.above().result().rate())),
                        text(
                                "because",
                                cell -> cell.above() == null
                                        ? ""
                                        : String.join(
                                                ", ", cell.above().result().missed())),
                        number(
                                "connections",
                                cell -> cell.shown()
                                        .map(step ->
                                                Units.count(step.result().step().connections()))
                                        .orElse("")),
                        text("limited by", this::limits),
                        text(
                                "a floor",
                                cell -> cell.found() == null
                                        ? ""
                                        : cell.floors().isEmpty() ? "no" : "yes")));
    }

    Table steps() {
        List<Map.Entry<Capacity, Step>> rows = ranked.stream()
                .flatMap(cell -> cell.steps().stream().map(step -> Map.entry(cell, step(cell, step))))
                .toList();
        return Table.of(
                "Steps",
                "In the order that they were taken. A probe is a closed loop.",
                rows,
                List.of(
                        text("cell", row -> ranked.size() == 1 ? "" : label(row.getKey())),
                        text("step", row -> row.getValue().phase().toString()),
                        number("rate", row -> Text.figure(row.getValue().rate())),
                        number("connections", row -> Units.count(row.getValue().connections())),
                        number("seconds", row -> Units.figure(row.getValue().seconds())),
                        number("calls/s", row -> Units.figure(row.getValue().throughput())),
                        number(latencyName(), row -> Text.figure(row.getValue().latencyMs())),
                        number(
                                "failed",
                                row -> Units.count(row.getValue().requests().failed())),
                        text(
                                "objective",
                                row -> Boolean.TRUE.equals(row.getValue().met())
                                        ? "met"
                                        : String.join(", ", row.getValue().missed()))));
    }

    /** By its safe rate if the run looks for one. Among equals, the one with the highest capacity. */
    private Capacity best() {
        return ranked.stream()
                .max(Comparator.comparingDouble(Capacity::dependableRate))
                .orElseThrow();
    }

    private @Nullable Double safeRate(Capacity cell) {
        if (goal.survive() != null && cell.hasResult() && cell.found() == null) {
            return 0.0;
        }
        return cell.safeRate().flatMap(SafeRate::rate).orElse(null);
    }

    private Optional<Capacity> recommended() {
        return Optional.ofNullable(goal.targetRate()).flatMap(rate -> Capacity.smallestHolding(rate, ranked));
    }

    private String sentence(Capacity cell) {
        StepResult above = cell.above() == null ? null : cell.above().result();
        if (!cell.hasResult()) {
            return cell.gaveUp()
                    ? "The search was given up, so there is no result."
                    : "The search is not over, so there is no result.";
        } else if (cell.found() == null) {
            return "No rate meets " + goal.objective()
                    + (above == null
                            ? ": no request succeeded."
                            : ": even at %s calls/s, %s."
                                    .formatted(Units.figure(above.rate()), String.join(", and ", above.missed())));
        }
        return "%s holds %s calls/s under %s, confirmed over %s s%s. Limited by: %s.%s"
                .formatted(
                        label(cell),
                        Units.figure(cell.rate()),
                        goal.objective(),
                        Text.whole(Units.seconds(cell.found().result().step().window())),
                        above == null ? "" : "; at " + Units.figure(above.rate()) + " it does not",
                        limits(cell),
                        cell.floors().isEmpty()
                                ? ""
                                : " This is a floor: " + String.join(", and ", cell.floors()) + ".");
    }

    private Stream<String> interruptions(Capacity cell) {
        List<String> sentences = new ArrayList<>();
        if (cell.gaveUp()) {
            sentences.add("After %s, %s did not answer in time again within %s, so no more load was sent."
                    .formatted(
                            name(cell.steps().get(cell.steps().size() - 1).result()),
                            label(cell),
                            Units.formatTime(SearchHistory.PATIENCE)));
        }
        List<String> repeated = cell.outages().stream()
                .filter(outage ->
                        !outage.equals(cell.steps().get(cell.steps().size() - 1).result()))
                .map(CapacityReport::name)
                .toList();
        if (!repeated.isEmpty()) {
            sentences.add(
                    "There was an outage: %s stopped answering during %s. The search waited for it and repeated the step, so the result leaves the outage out."
                            .formatted(label(cell), String.join(" and ", repeated)));
        }
        return sentences.stream();
    }

    private static String name(StepResult result) {
        return result.step().rate() == null
                ? "the probe with " + Units.plural(result.step().connections(), "connection")
                : "the step at " + Units.figure(result.rate()) + " calls/s";
    }

    private String limits(Capacity cell) {
        if (!cell.limits().isEmpty() || cell.above() == null) {
            return Text.ids(cell.limits());
        }
        return cell.settings().hasTarget() ? "the target itself" : "nothing that was full";
    }

    private Step step(Capacity cell, Capacity.Step step) {
        boolean outage = cell.outages().contains(step.result());
        CapacityGoal.Step asked = step.result().step();
        Histogram latency = step.evidence().latency();
        Traffic traffic = step.evidence().traffic();
        return new Step(
                asked.phase(),
                asked.rate(),
                asked.connections(),
                Units.seconds(asked.window()),
                traffic.throughput(),
                latency.getTotalCount() == 0
                        ? null
                        : latency.getValueAtPercentile(latencyTerm()
                                        .map(Objective.Term::percentile)
                                        .orElse(99.0))
                                / 1e6,
                traffic.requests(),
                (asked.rate() == null || outage) ? null : step.result().isMet(),
                outage
                        ? List.of("the service stopped answering; not counted")
                        : asked.rate() == null ? List.of() : step.result().missed());
    }

    private Saved saved(Capacity cell, @Nullable List<Saved> all) {
        CellResult result = analysis.cells().get(cell.cell());
        return new Saved(
                RunHeader.FORMAT,
                result.label(),
                found(cell),
                result.isMeasured() ? result.total() : null,
                result.evidence().service().isPresent() ? result.provider() : null,
                all);
    }

    private String label(Capacity cell) {
        return analysis.cells().get(cell.cell()).label();
    }
}
