package rpcbench.analysis;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.sizing.Capacity;
import rpcbench.model.ImportedResult;
import rpcbench.model.Run;
import rpcbench.model.plan.CellLabels;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/**
 * A run, analysed.
 *
 * @param run of a capacity search, only the step that stands for each cell
 * @param capacities one for each cell of a capacity search; otherwise none
 */
public record Analysis(
        Run run,
        Sampling sampling,
        List<CellResult> cells,
        List<Comparison> comparisons,
        List<Question> contests,
        List<Capacity> capacities) {
    public Analysis(
            Run run, Sampling sampling, List<CellResult> cells, List<Comparison> comparisons, List<Question> contests) {
        this(run, sampling, cells, comparisons, contests, List.of());
    }

    public static Analysis of(Run run) {
        if (run.header().search() != null) {
            return CapacityAnalysis.of(run);
        }
        Sampling sampling = new Sampling(run.header().plan());
        List<CellResult> cells = cells(run, run.header().plan().cells(), sampling);
        return new Analysis(run, sampling, cells, Comparisons.among(cells, sampling), Question.among(cells));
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
                .filter(other -> other.settings().resolved().equals(alone)
                        && other.total().throughput() > 0)
                .mapToDouble(other -> cell.total().throughput() / other.total().throughput() / providers)
                .findFirst();
    }

    /** Whether every trial ran to its end. */
    public boolean isComplete() {
        return cells.stream()
                .allMatch(cell ->
                        cell.evidence().wholeTrials() == run.header().plan().trialsPerCell());
    }

    public boolean anyRequestSucceeded() {
        return cells.stream().anyMatch(cell -> cell.total().anySucceeded());
    }

    static List<CellResult> cells(Run run, List<Settings> named, Sampling sampling) {
        CellLabels labels = new CellLabels(named);
        List<Evidence> evidence = IntStream.range(0, named.size())
                .mapToObj(cell -> new Evidence(run, cell))
                .toList();
        return IntStream.range(0, evidence.size())
                .mapToObj(index -> {
                    Evidence cell = evidence.get(index);
                    List<ImportedResult> saved = cell.traffic().stated();
                    String label = saved.isEmpty()
                            ? labels.of(named.get(index))
                            : saved.size() > 1
                                    ? saved.size() + " results together"
                                    : (saved.get(0).source() + " "
                                                    + CellLabels.of(
                                                            named.get(index)
                                                                    .only(key -> labels.varying()
                                                                                    .contains(key)
                                                                            && !key.equals(Keys.TARGET)),
                                                            true))
                                            .strip();
                    return CellResult.of(index, label, cell, evidence, sampling);
                })
                .toList();
    }
}
