package rpcbench.analysis.defaults;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Ratio;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/**
 * What one setup gains when values that its libraries ship with are changed.
 *
 * @param shipped a cell with {@code defaults: library}
 * @param changes the cells that differ from it only in such values; those without failures first, then by throughput
 */
public record DefaultsGain(CellResult shipped, List<Change> changes) {
    /**
     * One such cell.
     *
     * @param keys those in which it differs
     * @param throughput its good replies a second over the shipped cell's
     */
    public record Change(CellResult cell, List<Key<?>> keys, Ratio throughput) {}

    /** A cell that is itself a change of another is not a starting point. At a set rate, throughput shows no gain. */
    public static List<DefaultsGain> of(Analysis analysis) {
        List<CellResult> cells =
                analysis.cells().stream().filter(CellResult::isMeasured).toList();

        return cells.stream()
                .filter(cell -> cell.settings().get(Keys.DEFAULTS) == Choices.Defaults.LIBRARY
                        && !cell.settings().isOpenLoop())
                .filter(cell -> cells.stream()
                        .allMatch(other ->
                                changedKeys(other.settings(), cell.settings()).isEmpty()))
                .map(shipped -> new DefaultsGain(shipped, changes(analysis, shipped, cells)))
                .filter(gain -> !gain.changes().isEmpty())
                .toList();
    }

    /** The best change that is shown to raise the throughput, or that ends the failures. That of a single key, if any is. */
    public Optional<Change> bestChange() {
        return changes.stream()
                .filter(change -> change.keys().size() == 1 && helps(change))
                .findFirst()
                .or(() -> changes.stream().filter(this::helps).findFirst());
    }

    private boolean helps(Change change) {
        return change.throughput().outcome() == Verdict.Outcome.BETTER
                || (change.cell().isClean() && !shipped.isClean());
    }

    private static List<Change> changes(Analysis analysis, CellResult shipped, List<CellResult> cells) {
        return cells.stream()
                .filter(cell ->
                        !changedKeys(shipped.settings(), cell.settings()).isEmpty())
                .sorted(Comparator.comparing((CellResult cell) -> !cell.isClean())
                        .thenComparingDouble(cell -> -cell.total().throughput()))
                .map(cell -> new Change(
                        cell,
                        changedKeys(shipped.settings(), cell.settings()),
                        analysis.between(cell, shipped).throughput()))
                .toList();
    }

    /** The keys in which the cells differ, if the first leaves all of those to the library. Otherwise none. */
    private static List<Key<?>> changedKeys(Settings shipped, Settings other) {
        List<Key<?>> differing = Keys.all().stream()
                .filter(key -> !key.equals(Keys.DEFAULTS) && (shipped.has(key) || other.has(key)))
                .filter(key -> !shipped.text(key).equals(other.text(key)) || shipped.has(key) != other.has(key))
                .toList();
        return differing.stream().allMatch(shipped::isLeftToLibrary) ? differing : List.of();
    }
}
