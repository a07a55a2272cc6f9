package rpcbench.report.measure;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.findings.Diagnosis;
import rpcbench.analysis.sizing.TermResult;
import rpcbench.analysis.studies.ServiceSummary;
import rpcbench.core.Json;
import rpcbench.core.settings.Keys;
import rpcbench.model.LoadResult;
import rpcbench.model.Objective;
import rpcbench.model.Run;
import rpcbench.model.measure.MeasureGoal;
import rpcbench.model.service.Target;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Reports;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;

/** The figures of one load, and with an objective, whether it was met. */
public record MeasureReport(Analysis analysis) implements GoalReport {
    private record Saved(
            int format,
            @JsonUnwrapped Measurement measurement,
            @Nullable ResourceCost provider,
            @Nullable ServiceSummary service,
            @Nullable String diagnosis) {}

    public static MeasureReport of(Run run) {
        return new MeasureReport(Analysis.of(run));
    }

    @Override
    public String method() {
        return "one load";
    }

    @Override
    public List<StudyReport> studies() {
        return StudyReport.ofCells(analysis);
    }

    /** Ctrl-C is a normal way to end a load. With an objective, the gate then fails. */
    @Override
    public boolean isComplete() {
        return analysis.isComplete()
                || LoadResult.INTERRUPTED.equals(cell().total().stoppedBecause());
    }

    @Override
    public Gate gate() {
        Objective objective = goal().objective();
        if (objective == null) {
            return new Gate("load", Reports.headlines(this).get(0).statement(), Table.NONE, List.of(), List.of());
        }
        List<TermResult> terms = TermResult.of(objective, cell().evidence().traffic());
        return Optional.ofNullable(cell().total().stoppedBecause())
                .map(reason -> ObjectiveGate.ofUnfinished(terms, reason))
                .orElseGet(() -> ObjectiveGate.of(terms, cell().settings().isOpenLoop()));
    }

    /** A gate that has failed already says why the load did not finish. */
    @Override
    public Gate verdict() {
        Gate gate = gate();
        return gate.passes() ? GoalReport.super.verdict() : gate;
    }

    @Override
    public String terminal() {
        if (!cell().isMeasured()) {
            return GoalReport.super.terminal();
        } else if (goal().once()) {
            return "";
        }
        Target target = requireNonNull(
                analysis.run().header().plan().targets().get(cell().settings().text(Keys.TARGET)));
        return LoadReport.summary(target, cell())
                + WatchedLoadReport.summary(cell())
                + (goal().objective() == null ? "" : gate().terminal());
    }

    @Override
    public Optional<String> remark() {
        return cell().evidence().traffic().results().stream()
                .filter(any -> goal().once())
                .findFirst()
                .map(LoadReport::once);
    }

    @Override
    public String json() {
        Optional<ServiceSummary> service = ServiceSummary.of(cell().evidence());
        return Json.pretty(new Saved(
                Reports.JSON_FORMAT,
                cell().total(),
                service.isPresent() ? cell().provider() : null,
                service.orElse(null),
                Diagnosis.sentence(cell().evidence()).orElse(null)));
    }

    private CellResult cell() {
        return analysis.cells().get(0);
    }

    private MeasureGoal goal() {
        return MeasureGoal.of(analysis.run().header().plan());
    }
}
