package rpcbench.report.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.rank.Race;
import rpcbench.core.Units;
import rpcbench.model.Run;
import rpcbench.model.plan.Plan;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Headline;
import rpcbench.report.LoadSweepReport;
import rpcbench.report.Reports;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;

/** Says which cell to choose for each question. A question that is not settled is undecided, which fails no build. */
public record RankReport(Analysis analysis) implements GoalReport {
    public static RankReport of(Run run) {
        return new RankReport(Analysis.of(run));
    }

    @Override
    public String method() {
        Plan plan = analysis.run().header().plan();
        return plan.decision().race()
                ? "raced with a budget of " + Units.formatTime(plan.budget())
                : (plan.forks() == 1 ? "" : Units.plural(plan.forks(), "fork") + " of ")
                        + Units.plural(plan.rounds(), "round");
    }

    @Override
    public List<StudyReport> studies() {
        List<StudyReport> studies = new ArrayList<>(List.of(new DefaultsReport(analysis)));
        studies.addAll(StudyReport.ofCells(analysis));
        boolean hasRivals = !analysis.recommendations().isEmpty();
        studies.add(new LoadSweepReport(analysis, !hasRivals));
        if (hasRivals && studies.stream().noneMatch(StudyReport::replacesRanking)) {
            MapReport maps = MapReport.of(analysis);
            studies.add(maps);
            studies.add(new ChoiceReport(analysis, maps.opensReport()));
        }
        return studies;
    }

    @Override
    public Gate gate() {
        List<Headline> headlines = Reports.headlines(this);
        return new Gate(
                "run",
                headlines.get(0).question() + " " + headlines.get(0).statement(),
                Table.NONE,
                headlines.stream()
                        .skip(1)
                        .map(each -> each.question() + " " + each.statement())
                        .toList(),
                analysis.recommendations().stream()
                        .map(each -> new Gate.Case(
                                each.question(),
                                each.decided() ? Gate.Result.PASSED : Gate.Result.UNDECIDED,
                                "the choice is not settled"))
                        .toList());
    }

    @Override
    public boolean isComplete() {
        return analysis().isComplete()
                && (!analysis().run().header().plan().decision().race()
                        || Race.of(analysis().run()).isOver());
    }

    @Override
    public Map<String, Object> fields() {
        return MapReport.of(analysis).json();
    }
}
