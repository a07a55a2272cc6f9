package rpcbench.report.capacity;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Interval;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.capacity.Capacity;
import rpcbench.analysis.capacity.CapacityAnalysis;
import rpcbench.analysis.capacity.SafeRate;
import rpcbench.analysis.capacity.Stalls;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.findings.Finding;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.model.Objective;
import rpcbench.model.RequestCounts;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.report.Reports;

/** What a capacity search found, as JSON has it. */
final class CapacityJson {
    private final CapacityAnalysis search;
    private final CapacityGoal goal;

    CapacityJson(CapacityAnalysis search) {
        this.search = search;
        goal = search.goal();
    }

    /**
     * One cell's result, as JSON has it.
     *
     * @param rate 0 if none met the objective; absent if the search is not over, or was given up
     * @param heldSeconds how long that rate was held
     * @param safeRate 0 if the service recovered from no rate; absent if none was sought, or that search did not end
     * @param bracket the rate, and the lowest that failed
     * @param outages how many steps were repeated because the service stopped answering; absent if none
     * @param stallSeconds the length of each stall that the search met; absent if none
     */
    record Found(
            String objective,
            @Nullable Double rate,
            @Nullable Double heldSeconds,
            @Nullable Double safeRate,
            @Nullable Interval bracket,
            boolean floor,
            List<String> floorBecause,
            List<Finding> limitedBy,
            @Nullable Integer outages,
            @Nullable List<Double> stallSeconds,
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

    /** The best cell's measurement at its rate, and with several cells, each of them too. */
    String json() {
        return Json.pretty(saved(
                search.best(),
                search.capacities().size() == 1
                        ? null
                        : search.capacities().stream()
                                .map(cell -> saved(cell, null))
                                .toList()));
    }

    Found found(Capacity cell) {
        return new Found(
                goal.objective().toString(),
                cell.hasResult() ? cell.rate() : null,
                cell.found() == null ? null : Units.seconds(cell.heldFor()),
                safeRate(cell),
                cell.above() == null || cell.found() == null
                        ? null
                        : new Interval(cell.rate(), cell.above().result().rate()),
                !cell.floors().isEmpty(),
                cell.floors(),
                cell.limits(),
                cell.outages().isEmpty() ? null : cell.outages().size(),
                cell.stalls().map(Stalls::lengths).orElse(null),
                cell.steps().stream().map(step -> step(cell, step)).toList(),
                cell.safeRate().map(SafeRateJson::of).orElse(null));
    }

    private @Nullable Double safeRate(Capacity cell) {
        if (goal.survive() != null && cell.hasResult() && cell.found() == null) {
            return 0.0;
        }
        return cell.safeRate().flatMap(SafeRate::rate).orElse(null);
    }

    Step step(Capacity cell, Capacity.Step step) {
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
                        : latency.getValueAtPercentile(goal.objective()
                                        .firstLatency()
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
        CellResult result = search.analysis().cells().get(cell.cell());
        return new Saved(
                Reports.JSON_FORMAT,
                result.label(),
                found(cell),
                result.isMeasured() ? result.total() : null,
                result.evidence().service().isPresent() ? result.provider() : null,
                all);
    }
}
