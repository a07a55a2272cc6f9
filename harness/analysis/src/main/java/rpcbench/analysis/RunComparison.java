package rpcbench.analysis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.sizing.Capacity;
import rpcbench.model.Requests;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/**
 * Two runs, cell by cell.
 *
 * @param tolerance the loss that is no regression
 */
public record RunComparison(
        List<Pair> pairs, List<String> onlyInBase, List<String> onlyInNew, List<String> warnings, double tolerance) {
    /** One warm service, measured twice in a row, has differed from itself by this much. Rounds cannot show that. */
    private static final double CPU_DRIFT = 1.2;

    private static final double TAIL_DRIFT = 1.5;

    /** Where a clock sets the figure, and not the machine's speed. */
    private static final double CLOCK_DRIFT = 1.02;

    private static final Duration LONG_SLEEP = Duration.ofMillis(5);

    /** The same cell in both runs. */
    public record Pair(
            String label, List<Change> changes, @Nullable String newFailures) {}

    public static RunComparison of(Analysis base, Analysis next, double tolerance) {
        if (base.capacities().isEmpty() != next.capacities().isEmpty()) {
            throw new BadInputException("one of these is a capacity run, and the other is not");
        }
        boolean single = base.cells().size() == 1 && next.cells().size() == 1;
        List<CellResult> unmatched = new ArrayList<>(next.cells());
        Map<CellResult, CellResult> matches = new LinkedHashMap<>();
        for (CellResult old : base.cells()) {
            unmatched.stream()
                    .filter(cell -> single || identity(next, cell).equals(identity(base, old)))
                    .findFirst()
                    .ifPresent(cell -> matches.put(old, unmatched.remove(unmatched.indexOf(cell))));
        }
        List<String> warnings = new ArrayList<>(Environments.differences(base, next));
        matches.forEach((old, cell) -> {
            Environments.settings(identity(base, old), identity(next, cell)).ifPresent(warnings::add);
            if (old.status() == CellResult.Status.INCOMPLETE || cell.status() == CellResult.Status.INCOMPLETE) {
                warnings.add(cell.label() + " is incomplete in "
                        + (cell.status() == CellResult.Status.INCOMPLETE ? "the new run" : "the base run"));
            }
        });
        return new RunComparison(
                matches.entrySet().stream()
                        .map(match -> new Pair(
                                match.getValue().label(),
                                changes(base, match.getKey(), next, match.getValue(), matches.size()),
                                base.capacities().isEmpty() || match.getValue().status() == CellResult.Status.FAILED
                                        ? newFailures(match.getKey(), match.getValue())
                                        : null))
                        .toList(),
                base.cells().stream()
                        .filter(cell -> !matches.containsKey(cell))
                        .map(CellResult::label)
                        .toList(),
                unmatched.stream().map(CellResult::label).toList(),
                warnings,
                tolerance);
    }

    public List<Change> regressions(Pair pair) {
        return pair.changes().stream()
                .filter(change -> change.gates() && change.outcome(tolerance) == Change.Outcome.REGRESSION)
                .toList();
    }

    /** Resolved anew, so that a key that one release lacks counts at its default. */
    private static Settings identity(Analysis run, CellResult cell) {
        return (run.capacities().isEmpty()
                        ? cell.settings()
                        : run.capacities().get(cell.index()).settings())
                .resolved();
    }

    private static List<Change> changes(Analysis base, CellResult old, Analysis next, CellResult cell, int pairs) {
        if (!old.isMeasured() || !cell.isMeasured()) {
            return List.of();
        }
        boolean paced = Stream.of(old, cell)
                .allMatch(each -> each.settings().get(Keys.WORKLOAD).sleep().compareTo(LONG_SLEEP) >= 0
                        && !each.has(FindingId.SHARED_CPU)
                        && !each.has(FindingId.PROVIDER_CPU));
        double drift = paced ? CLOCK_DRIFT : CPU_DRIFT;
        if (!base.capacities().isEmpty()) {
            return List.of(capacity(
                    base.capacities().get(old.index()), next.capacities().get(cell.index()), drift));
        }
        boolean forks = base.sampling().byFork() && next.sampling().byFork();
        boolean open = old.settings().isOpenLoop() && cell.settings().isOpenLoop();
        int comparisons = pairs * (open ? 3 : 1);
        Collection<Traffic> before =
                base.sampling().samples(old.evidence().trials()).values();
        Collection<Traffic> after =
                next.sampling().samples(cell.evidence().trials()).values();
        List<Change> changes = new ArrayList<>();
        double from = old.total().throughput();
        double to = cell.total().throughput();
        changes.add(new Change(
                "calls/s",
                from,
                to,
                Change.between(
                        to / from,
                        before.stream().mapToDouble(Traffic::throughput).toArray(),
                        after.stream().mapToDouble(Traffic::throughput).toArray(),
                        forks || open ? CLOCK_DRIFT : drift,
                        comparisons),
                true,
                true));
        Percentiles was = old.total().latencyMs();
        Percentiles is = cell.total().latencyMs();
        for (int percentile : was == null
                        || is == null
                        || old.settings().get(Keys.DRIVER) != cell.settings().get(Keys.DRIVER)
                ? List.<Integer>of()
                : List.of(50, 99)) {
            ToDoubleFunction<Percentiles> figure = percentile == 50 ? Percentiles::p50 : Percentiles::p99;
            Function<Collection<Traffic>, double[]> samples = side -> side.stream()
                    .mapToDouble(sample -> (double) sample.latency().getValueAtPercentile(percentile))
                    .toArray();
            double ratio = figure.applyAsDouble(is) / figure.applyAsDouble(was);
            if (Double.isFinite(ratio)) {
                changes.add(new Change(
                        "p" + percentile + " ms",
                        figure.applyAsDouble(was),
                        figure.applyAsDouble(is),
                        Change.between(
                                ratio,
                                samples.apply(before),
                                samples.apply(after),
                                forks ? CLOCK_DRIFT : percentile == 50 ? drift : TAIL_DRIFT,
                                comparisons),
                        false,
                        open));
            }
        }
        return changes;
    }

    private static Change capacity(Capacity old, Capacity next, double drift) {
        ToDoubleFunction<Capacity> top = cell ->
                cell.above() == null ? cell.rate() : cell.above().attempt().rate();
        return new Change(
                "capacity",
                old.rate(),
                next.rate(),
                old.rate() == 0
                        ? null
                        : new Interval(
                                next.rate() / top.applyAsDouble(old) / drift,
                                top.applyAsDouble(next) / old.rate() * drift),
                true,
                true);
    }

    /** A kind of failure that is new, or a share of failures that has grown by half and by more than chance. */
    private static @Nullable String newFailures(CellResult old, CellResult cell) {
        if (cell.status() == CellResult.Status.FAILED && old.status() != CellResult.Status.FAILED) {
            return cell.evidence().failures().stream()
                    .flatMap(failure -> failure.message().lines())
                    .findFirst()
                    .orElse("no request succeeded");
        }
        Requests before = old.total().requests();
        Requests after = cell.total().requests();
        double expected = before.failedShare() * after.total();
        boolean newKind = !old.total()
                .failures()
                .keySet()
                .containsAll(cell.total().failures().keySet());
        boolean more = after.failed()
                > 1.5 * expected + 3 * Math.sqrt(expected * (1 + (double) after.total() / Math.max(1, before.total())));
        return before.total() > 0 && (newKind || more)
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
