package rpcbench.analysis;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.model.Run;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** A run, analysed. */
public record Analysis(
        Run run, Sampling sampling, List<CellResult> cells, List<Comparison> comparisons, List<Contest> contests) {
    public static Analysis of(Run run) {
        Plan plan = run.header().plan();
        Sampling sampling = new Sampling(plan);
        CellLabels labels = new CellLabels(plan.cells());
        List<Evidence> evidence = IntStream.range(0, plan.cells().size())
                .mapToObj(cell -> new Evidence(run, cell))
                .toList();
        List<CellResult> cells = IntStream.range(0, evidence.size())
                .mapToObj(cell ->
                        CellResult.of(cell, labels.of(plan.cells().get(cell)), evidence.get(cell), evidence, sampling))
                .toList();
        return new Analysis(run, sampling, cells, Comparisons.among(cells, sampling), Contest.among(cells));
    }

    /** With the first cell as a. They must carry the same load and both be measured. */
    public Comparison between(CellResult first, CellResult second) {
        Comparison found = comparisons.stream()
                .filter(pair -> pair.a() == Math.min(first.index(), second.index())
                        && pair.b() == Math.max(first.index(), second.index()))
                .findFirst()
                .orElseThrow();
        return found.a() == first.index() ? found : found.inverse();
    }

    /** The cell's throughput over that of as many lone providers under the same load, if the run has that cell too. */
    public OptionalDouble scalingEfficiency(CellResult cell) {
        int providers = cell.settings().get(Keys.PROVIDERS);
        if (providers == 1 || !cell.isMeasured()) {
            return OptionalDouble.empty();
        }
        Settings alone = cell.settings().with(Keys.PROVIDERS, 1).resolved();
        return cells.stream()
                .filter(other -> other.settings().equals(alone) && other.total().throughput() > 0)
                .mapToDouble(other -> cell.total().throughput() / other.total().throughput() / providers)
                .findFirst();
    }

    /** Whether every trial ran to its end. */
    public boolean isComplete() {
        return cells.stream()
                .allMatch(cell ->
                        cell.evidence().trials().size() == run.header().plan().trialsPerCell());
    }

    public boolean anyRequestSucceeded() {
        return cells.stream().anyMatch(cell -> cell.total().requests().ok() > 0);
    }
}
