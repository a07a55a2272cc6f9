package rpcbench.analysis.capacity;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.analysis.Interval;
import rpcbench.analysis.MetricChange;

/**
 * How the rates that a search found changed between two runs. Each interval follows from the two brackets.
 *
 * @param drift the factor by which a machine may differ between the runs
 */
record CapacityChanges(Capacity before, Capacity after, double drift, double tolerance) {
    /** The rate that held, and the lowest that did not. */
    private record Bracket(double holds, double fails) {}

    List<MetricChange> all() {
        return Stream.concat(
                        change(MetricChange.Figure.CAPACITY, capacity(before), capacity(after)).stream(),
                        change(MetricChange.Figure.SAFE_RATE, safeRate(before), safeRate(after)).stream())
                .toList();
    }

    /** A rate that only the base run found is undecided. */
    private Optional<MetricChange> change(MetricChange.Figure name, Optional<Bracket> base, Optional<Bracket> next) {
        return base.map(from -> new MetricChange(
                name,
                from.holds(),
                next.map(Bracket::holds).orElse(Double.NaN),
                next.filter(to -> from.holds() > 0)
                        .map(to -> new Interval(to.holds() / from.fails() / drift, to.fails() / from.holds() * drift))
                        .orElse(null),
                Math.log(drift),
                tolerance,
                MetricChange.Weight.DECISIVE));
    }

    private static Optional<Bracket> capacity(Capacity cell) {
        return Optional.of(new Bracket(
                        cell.rate(),
                        cell.above() == null
                                ? cell.rate()
                                : cell.above().result().rate()))
                .filter(any -> cell.hasResult());
    }

    private static Optional<Bracket> safeRate(Capacity cell) {
        return cell.safeRate()
                .flatMap(search -> search.rate()
                        .map(rate -> new Bracket(
                                rate,
                                search.lowestNotRecovered()
                                        .map(BurstResult::rate)
                                        .orElse(rate))));
    }
}
