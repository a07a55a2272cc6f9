package rpcbench.analysis;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.plan.Plan;

/** A run's cells, analysed, with the questions that they answer. */
public record Analysis(
        Run run, Sampling sampling, List<CellResult> cells, List<Comparison> comparisons, List<Question> questions)
        implements ComparableRun {
    public static Analysis of(Run run) {

        Sampling sampling = new Sampling(run.header().plan());
        CellResults results = CellResults.of(run, run.header().plan().cells());
        List<CellResult> cells = results.cells();
        return new Analysis(
                run,
                sampling,
                cells,
                results.comparisons(sampling),
                results.questions().stream()
                        .map(data -> Question.of(run, data, cells, results.doubts()))
                        .toList());
    }

    /** For cells that are not in a race for throughput, or have no error estimate: none is ranked or recommended. */
    public static Analysis unranked(Run run) {
        Sampling sampling = new Sampling(run.header().plan());
        CellResults results = CellResults.of(run, run.header().plan().cells());
        return new Analysis(
                run,
                sampling,
                results.cells(),
                results.comparisons(sampling),
                results.questions().stream()
                        .map(data -> Question.unranked(data.rivals(), results.cells()))
                        .toList());
    }

    @Override
    public Analysis analysis() {
        return this;
    }

    /** One for each question that has rivals, and a cell that can be chosen. */
    public List<Recommendation> recommendations() {
        return questions.stream()
                .flatMap(question -> recommendation(question).stream())
                .toList();
    }

    public Optional<Recommendation> recommendation(Question question) {
        return Optional.ofNullable(question.recommendation());
    }

    /** Empty unless the plan names a setting in {@code compare}. */
    public List<OverallEffect> effects() {
        return OverallEffect.of(this);
    }

    /** With the first cell as a. They must be rivals, and both be measured. */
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

    /** Whether every planned trial ran to its end. In a race, that is a window of each cell. */
    public boolean isComplete() {
        Plan plan = run.header().plan();
        if (!plan.decision().race()) {
            return cells.stream().allMatch(cell -> cell.evidence().wholeTrials() == plan.trialsPerCell());
        }
        return cells.stream()
                .allMatch(cell -> cell.evidence().wholeTrials() > 0
                        && cell.evidence().failures().isEmpty());
    }

    public boolean anyRequestSucceeded() {
        return cells.stream().anyMatch(cell -> cell.total().anySucceeded());
    }
}
