package rpcbench.analysis;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.sizing.Capacity;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;

/** Analyses a capacity run. Each cell ends at a rate of its own, so one step stands for it, and no two cells are paired. */
final class CapacityAnalysis {
    private CapacityAnalysis() {}

    static Analysis of(Run whole) {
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
        List<CellResult> cells = CellResults.of(run, plan.cells(), sampling).cells();
        List<Question> questions = capacities.stream()
                .sorted(Comparator.comparingDouble(cell -> -cell.rate()))
                .map(cell -> cells.get(cell.cell()))
                .map(Question::alone)
                .toList();
        return new Analysis(run, sampling, cells, List.of(), questions, capacities);
    }
}
