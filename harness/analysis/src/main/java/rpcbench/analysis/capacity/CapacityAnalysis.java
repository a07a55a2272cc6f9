package rpcbench.analysis.capacity;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.CellResults;
import rpcbench.analysis.ComparableRun;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.MetricChanges;
import rpcbench.analysis.Question;
import rpcbench.analysis.Sampling;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.BurstGoal;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.plan.Plan;

/**
 * A capacity run, analysed. Each cell ends at a rate of its own, so no two cells are paired.
 *
 * @param analysis of the one step that stands for each cell
 */
public record CapacityAnalysis(Analysis analysis, List<Capacity> capacities) implements ComparableRun {
    public static CapacityAnalysis of(Run whole) {
        Plan plan = whole.header().plan();
        List<Capacity> capacities = IntStream.range(0, plan.cells().size())
                .mapToObj(cell -> Capacity.of(whole, cell))
                .toList();
        Plan shown = plan.once(capacities.stream()
                .map(cell ->
                        cell.shown().map(step -> step.evidence().settings()).orElse(cell.settings()))
                .toList());
        List<TrialRecord> trials = Stream.concat(
                        capacities.stream()
                                .flatMap(cell -> cell.shown().stream())
                                .flatMap(step -> step.evidence().trials().stream()),
                        whole.trials().stream().filter(trial -> trial.failure() != null))
                .toList();
        Run run = new Run(whole.header().with(shown), whole.launches(), trials, whole.flameGraphs());
        Sampling sampling = new Sampling(shown);
        List<CellResult> cells = CellResults.of(run, plan.cells()).cells();
        List<Question> questions = capacities.stream()
                .sorted(Comparator.comparingDouble(cell -> -cell.rate()))
                .map(cell -> cells.get(cell.cell()))
                .map(Question::alone)
                .toList();
        return new CapacityAnalysis(new Analysis(run, sampling, cells, List.of(), questions), capacities);
    }

    public CapacityGoal goal() {
        return CapacityGoal.of(analysis.run().header().plan());
    }

    /** The highest capacity first. */
    public List<Capacity> ranked() {
        return capacities.stream()
                .sorted(Comparator.comparingDouble(cell -> -cell.rate()))
                .toList();
    }

    /** By its safe rate if the run looks for one. Among equals, the one with the highest capacity. */
    public Capacity best() {
        return ranked().stream()
                .max(Comparator.comparingDouble(Capacity::dependableRate))
                .orElseThrow();
    }

    public String label(Capacity cell) {
        return analysis.cells().get(cell.cell()).label();
    }

    public boolean isComplete() {
        return capacities.stream().allMatch(Capacity::isOver) && analysis.isComplete();
    }

    @Override
    public String kind() {
        return "a capacity run";
    }

    @Override
    public Settings settingsOf(CellResult cell) {
        return capacities.get(cell.index()).settings();
    }

    @Override
    public Map<String, String> conditions() {
        String objective = goal().objective().toString();
        BurstGoal burst = goal().survive();
        return burst == null
                ? Map.of("the objective", objective)
                : Map.of(
                        "the objective",
                        objective,
                        "the burst",
                        Units.formatTime(burst.length()) + " with " + Units.formatTime(burst.recover())
                                + " to recover");
    }

    @Override
    public boolean comparesFailures() {
        return false;
    }

    @Override
    public List<MetricChange> changes(MetricChanges change, ComparableRun next) {
        Capacity after = ((CapacityAnalysis) next).capacities.get(change.cell().index());
        return new CapacityChanges(capacities.get(change.old().index()), after, change.drift(), change.tolerance())
                .all();
    }
}
