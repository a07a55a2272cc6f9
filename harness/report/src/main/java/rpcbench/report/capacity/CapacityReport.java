package rpcbench.report.capacity;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.ComparableRun;
import rpcbench.analysis.capacity.CapacityAnalysis;
import rpcbench.core.Units;
import rpcbench.model.Run;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Headline;
import rpcbench.report.Reports;
import rpcbench.report.StudyReport;

/** Says how much each cell carries. It passes if some cell meets the objective, and holds the target rate if there is one. */
public record CapacityReport(CapacityAnalysis search) implements GoalReport {
    public static CapacityReport of(Run run) {
        return new CapacityReport(CapacityAnalysis.of(run));
    }

    @Override
    public Analysis analysis() {
        return search.analysis();
    }

    @Override
    public String method() {
        return "a capacity search";
    }

    @Override
    public String trials() {
        return "as under Steps, shuffled with seed "
                + analysis().run().header().plan().seed();
    }

    @Override
    public List<StudyReport> studies() {
        List<StudyReport> studies = new ArrayList<>();
        Optional.ofNullable(search.goal().survive()).ifPresent(burst -> studies.add(new SafeRateReport(search, burst)));
        studies.add(new CapacityAnswer(search));
        studies.addAll(StudyReport.ofCells(analysis()));
        return studies;
    }

    @Override
    public Gate gate() {
        double rate = search.best().dependableRate();
        Double wanted = search.goal().targetRate();
        Headline answer = Reports.headlines(this).get(0);
        Gate.Case check = new Gate.Case(
                (wanted == null ? "some rate" : Units.figure(wanted) + " calls/s") + " under "
                        + search.goal().objective(),
                rate > 0 && (wanted == null || rate >= wanted) ? Gate.Result.PASSED : Gate.Result.FAILED,
                answer.statement());
        return new Gate(
                "capacity", answer.statement(), new CapacityAnswer(search).table(), answer.details(), List.of(check));
    }

    @Override
    public boolean isComplete() {
        return search.isComplete();
    }

    @Override
    public String json() {
        return new CapacityJson(search).json();
    }

    @Override
    public Map<String, Object> fieldsOf(CellResult cell) {
        return Map.of(
                "capacity", new CapacityJson(search).found(search.capacities().get(cell.index())));
    }

    @Override
    public ComparableRun comparable() {
        return search;
    }
}
