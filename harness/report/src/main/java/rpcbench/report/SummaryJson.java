package rpcbench.report;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Comparison;
import rpcbench.analysis.Interval;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.OverallEffect;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.TimeSplit;
import rpcbench.analysis.TurnTotals;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.analysis.studies.Studies;
import rpcbench.core.settings.Settings;
import rpcbench.model.HostFacts;
import rpcbench.model.LaunchRecord;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;

/** {@code summary.json}. Its fields are a promise to other programs: add to them, and change none. */
record SummaryJson(
        int format,
        String name,
        List<String> answer,
        List<String> notes,
        String samples,
        List<Cell> cells,
        List<Recommendation> recommendations,
        List<OverallEffect> effects,
        List<Comparison> comparisons,
        Environment environment,
        @JsonAnyGetter Map<String, Object> ofGoal) {
    record Cell(
            String label,
            CellResult.Status status,
            Settings settings,
            @JsonUnwrapped Measurement measurement,
            @Nullable Double sliceMs,
            @Nullable TurnTotals turns,
            @Nullable Interval throughputInterval,
            @Nullable Interval p99Interval,
            @Nullable TimeSplit timeSplitMs,
            @Nullable ResourceCost provider,
            @Nullable ResourceCost consumer,
            @Nullable Boolean providerSaturated,
            @Nullable Double scalingEfficiency,
            List<CellResult.Part> consumers,
            List<String> failures,
            @JsonUnwrapped Studies studies,
            @JsonAnyGetter Map<String, Object> ofGoal) {}

    record Environment(
            Instant started,
            String command,
            String commit,
            long seed,
            Map<String, String> libraries,
            List<HostFacts> hosts,
            List<LaunchRecord.Started> processes) {}

    static SummaryJson of(GoalReport report, Document document) {
        Analysis analysis = report.analysis();
        RunHeader header = analysis.run().header();
        return new SummaryJson(
                Reports.JSON_FORMAT,
                document.title(),
                document.answer(),
                document.notes(),
                analysis.sampling().unit() + "s",
                analysis.cells().stream().map(cell -> cell(report, cell)).toList(),
                analysis.recommendations(),
                analysis.effects(),
                analysis.comparisons(),
                new Environment(
                        header.started(),
                        header.command(),
                        header.commit(),
                        header.plan().seed(),
                        header.libraries(),
                        header.hosts(),
                        analysis.run().launches().stream()
                                .flatMap(launch -> launch.processes().stream())
                                .toList()),
                report.fields());
    }

    private static Cell cell(GoalReport report, CellResult cell) {
        OptionalDouble efficiency = report.analysis().scalingEfficiency(cell);
        return new Cell(
                cell.label(),
                cell.status(),
                cell.settings(),
                cell.total(),
                cell.sliceMs(),
                cell.turns(),
                cell.throughputInterval(),
                cell.p99Interval(),
                cell.timeSplit(),
                cell.hasProvider() || cell.evidence().service().isPresent() ? cell.provider() : null,
                cell.consumer(),
                cell.hasProvider() ? cell.providerIsSaturated() : null,
                efficiency.isPresent() ? efficiency.getAsDouble() : null,
                cell.consumers(),
                cell.evidence().failures().stream()
                        .map(TrialRecord.Failure::message)
                        .toList(),
                cell.studies(),
                report.fieldsOf(cell));
    }
}
