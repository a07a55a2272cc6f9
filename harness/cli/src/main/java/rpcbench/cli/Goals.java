package rpcbench.cli;

import java.util.List;
import java.util.function.Function;
import rpcbench.analysis.Analysis;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.model.Run;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.choose.ChooseGoal;
import rpcbench.model.imported.ImportGoal;
import rpcbench.model.measure.MeasureGoal;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Plan;
import rpcbench.model.rehearse.RehearseGoal;
import rpcbench.model.tune.TuneGoal;
import rpcbench.model.versus.VersusGoal;
import rpcbench.report.GoalReport;
import rpcbench.report.capacity.CapacityReport;
import rpcbench.report.choose.ChooseReport;
import rpcbench.report.imported.ImportReport;
import rpcbench.report.measure.MeasureReport;
import rpcbench.report.rank.RankReport;
import rpcbench.report.rehearse.RehearseReport;
import rpcbench.report.tune.TuneReport;
import rpcbench.report.versus.VersusReport;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.capacity.CapacityRunner;
import rpcbench.runner.choose.ChooseRunner;
import rpcbench.runner.measure.MeasureRunner;
import rpcbench.runner.rank.RankRunner;
import rpcbench.runner.rehearse.RehearseRunner;
import rpcbench.runner.tune.TuneRunner;
import rpcbench.runner.versus.VersusRunner;

/** The one list of goals. Every command asks it, so no two can disagree about a run. */
public final class Goals {
    private static final List<Entry> ALL = List.of(
            new Entry(MeasureGoal.NAME, MeasureRunner::new, MeasureReport::of),
            new Entry(Goal.RANK.name(), RankRunner::of, RankReport::of),
            new Entry(ChooseGoal.NAME, ChooseRunner::new, ChooseReport::of),
            new Entry(VersusGoal.NAME, VersusRunner::new, run -> new VersusReport(Analysis.of(run))),
            new Entry(CapacityGoal.NAME, CapacityRunner::new, CapacityReport::of),
            new Entry(TuneGoal.NAME, TuneRunner::new, TuneReport::of),
            new Entry(RehearseGoal.NAME, RehearseRunner::new, RehearseReport::of),
            new Entry(ImportGoal.GOAL.name(), Goals::nothingToRun, ImportReport::of));

    private record Entry(String name, Function<Plan, GoalRunner> runner, Function<Run, GoalReport> report) {}

    private Goals() {}

    static GoalRunner runner(Plan plan) {
        return of(plan).runner().apply(plan);
    }

    public static GoalReport report(Run run) {
        return of(run.header().plan()).report().apply(run);
    }

    private static Entry of(Plan plan) {
        String name = plan.goal().name();
        return ALL.stream()
                .filter(entry -> entry.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "this run has the goal " + Words.quote(name) + ", which needs a later release of rpcbench"));
    }

    private static GoalRunner nothingToRun(Plan plan) {
        throw new BadInputException("this run was imported, and has nothing left to run");
    }
}
