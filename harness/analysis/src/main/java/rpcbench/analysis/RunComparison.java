package rpcbench.analysis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.concurrency.ChosenLoad;
import rpcbench.analysis.decide.FailureCounts;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.RequestCounts;

/**
 * Two runs, cell by cell.
 *
 * @param tolerance the loss that is no regression
 * @param sampleUnit what one sample of the new run is: a round or a fork
 */
public record RunComparison(
        List<Pair> pairs,
        List<String> onlyInBase,
        List<String> onlyInNew,
        List<String> warnings,
        double tolerance,
        String sampleUnit) {
    /** The same cell in both runs. */
    public record Pair(
            String label,
            List<MetricChange> changes,
            @Nullable String newFailures) {
        public List<MetricChange> regressions() {
            return changes.stream().filter(MetricChange::isRegression).toList();
        }

        /** The figures in which a regression is neither shown nor ruled out. */
        public List<MetricChange> undecided() {
            return changes.stream().filter(MetricChange::isOpen).toList();
        }

        public boolean hasInterval() {
            return changes.stream().anyMatch(change -> change.interval() != null);
        }
    }

    public static RunComparison of(ComparableRun before, ComparableRun after, double tolerance) {
        if (!before.kind().equals(after.kind())) {
            throw new BadInputException("one of these is " + before.kind() + ", and the other is " + after.kind());
        }
        Analysis base = before.analysis();
        Analysis next = after.analysis();
        boolean single = base.cells().size() == 1 && next.cells().size() == 1;
        List<CellResult> unmatched = new ArrayList<>(next.cells());
        Map<CellResult, CellResult> matches = new LinkedHashMap<>();
        for (CellResult old : base.cells()) {
            unmatched.stream()
                    .filter(cell -> single || matchedBy(after, cell).equals(matchedBy(before, old)))
                    .findFirst()
                    .ifPresent(cell -> matches.put(old, unmatched.remove(unmatched.indexOf(cell))));
        }
        List<String> warnings = new ArrayList<>(EnvironmentDifferences.differences(before, after));
        matches.forEach((old, cell) -> {
            EnvironmentDifferences.settings(identity(before, old), identity(after, cell))
                    .ifPresent(warnings::add);
            if (old.status() == CellResult.Status.INCOMPLETE || cell.status() == CellResult.Status.INCOMPLETE) {
                warnings.add(cell.label() + " is incomplete in "
                        + (cell.status() == CellResult.Status.INCOMPLETE ? "the new run" : "the base run"));
            }
        });
        return new RunComparison(
                matches.entrySet().stream()
                        .map(match -> new Pair(
                                match.getValue().label(),
                                match.getKey().isMeasured() && match.getValue().isMeasured()
                                        ? before.changes(
                                                new MetricChanges(
                                                        base,
                                                        match.getKey(),
                                                        next,
                                                        match.getValue(),
                                                        matches.size(),
                                                        tolerance),
                                                after)
                                        : List.of(),
                                before.comparesFailures() || match.getValue().status() == CellResult.Status.FAILED
                                        ? newFailures(match.getKey(), match.getValue(), tolerance)
                                        : null))
                        .toList(),
                base.cells().stream()
                        .filter(cell -> !matches.containsKey(cell))
                        .map(CellResult::label)
                        .toList(),
                unmatched.stream().map(CellResult::label).toList(),
                warnings,
                tolerance,
                next.sampling().unit());
    }

    /** Two runs may each have chosen another number of callers for the same cell. */
    private static Settings matchedBy(ComparableRun run, CellResult cell) {
        boolean chosen = new ChosenLoad(run.analysis().run().header()).includes(cell.index());
        return identity(run, cell).only(key -> !chosen || !key.equals(Keys.CONCURRENCY));
    }

    /** Resolved anew, so that a key that one release lacks counts at its default. */
    private static Settings identity(ComparableRun run, CellResult cell) {
        return run.settingsOf(cell).resolved();
    }

    /** A rise that chance does not explain, in all failures or in a kind that is new. */
    private static @Nullable String newFailures(CellResult old, CellResult cell, double tolerance) {
        if (cell.status() == CellResult.Status.FAILED && old.status() != CellResult.Status.FAILED) {
            return cell.evidence().failures().stream()
                    .flatMap(failure -> failure.message().lines())
                    .findFirst()
                    .orElse("no request succeeded");
        }
        RequestCounts before = old.total().requests();
        RequestCounts after = cell.total().requests();
        boolean newKind = cell.total().failures().entrySet().stream()
                .filter(kind -> !old.total().failures().containsKey(kind.getKey()))
                .anyMatch(kind -> FailureCounts.rose(
                        new RequestCounts(before.total(), 0),
                        new RequestCounts(after.total() - kind.getValue(), kind.getValue()),
                        tolerance));
        return newKind || FailureCounts.rose(before, after, tolerance)
                ? "%s of %s requests failed (%s), against %s of %s"
                        .formatted(
                                Units.count(after.failed()),
                                Units.count(after.total()),
                                String.join(", ", cell.total().failures().keySet()),
                                Units.count(before.failed()),
                                Units.count(before.total()))
                : null;
    }
}
