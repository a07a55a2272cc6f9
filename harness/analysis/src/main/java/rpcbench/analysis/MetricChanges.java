package rpcbench.analysis;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import rpcbench.analysis.MetricChange.Figure;
import rpcbench.analysis.MetricChange.Weight;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.settings.Keys;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;

/**
 * How each figure of one cell changed between two runs.
 *
 * @param pairs how many cells are compared in all
 */
public record MetricChanges(
        Analysis base, CellResult old, Analysis next, CellResult cell, int pairs, double tolerance) {
    /** One warm service, measured twice in a row, has differed from itself by this much. Rounds cannot show that. */
    private static final double CPU_DRIFT = 1.2;

    /** Pure computing feels a busy neighbour more than a whole call does. */
    private static final double HANDLER_DRIFT = 1.3;

    private static final double TAIL_DRIFT = 1.5;

    /** Where a clock sets the figure, and not the machine's speed. Forks do not lower any of these: all of a run's forks share its machine. */
    private static final double LITTLE_DRIFT = 1.02;

    private static final Duration LONG_SLEEP = Duration.ofMillis(5);

    /** Below this a handler's CPU time is mostly that of reading the clock. */
    private static final double MEASURABLE_MICROS = 5;

    /** Of its throughput and its latency. */
    List<MetricChange> ofLoad() {
        MetricChange throughput = change(
                Figure.THROUGHPUT,
                old.total().throughput(),
                cell.total().throughput(),
                side -> Series.ofThroughput(
                        side.index(),
                        side.evidence().trials(),
                        side.evidence().run().header().plan()),
                keepsUp(old) && keepsUp(cell) ? LITTLE_DRIFT : drift(),
                Weight.DECISIVE);
        return Stream.of(
                        Optional.of(throughput),
                        handler(),
                        latency(Figure.P50, 50, Percentiles::p50, drift()),
                        latency(Figure.P99, 99, Percentiles::p99, TAIL_DRIFT))
                .flatMap(Optional::stream)
                .toList();
    }

    /** The work is only a part of a call, so a change to it stands out here before throughput can be told from drift. */
    private Optional<MetricChange> handler() {
        double from = handlerMicros(old).figure();
        double to = handlerMicros(cell).figure();
        return from > 0 && to >= MEASURABLE_MICROS
                ? Optional.of(change(
                        Figure.HANDLER_CPU,
                        from,
                        to,
                        MetricChanges::handlerMicros,
                        HANDLER_DRIFT,
                        Weight.EARLY_WARNING))
                : Optional.empty();
    }

    private Optional<MetricChange> latency(
            Figure name, int percentile, ToDoubleFunction<Percentiles> figure, double drift) {
        Percentiles was = old.total().latencyMs();
        Percentiles is = cell.total().latencyMs();
        if (was == null
                || is == null
                || old.settings().get(Keys.DRIVER) != cell.settings().get(Keys.DRIVER)
                || !Double.isFinite(figure.applyAsDouble(is) / figure.applyAsDouble(was))) {
            return Optional.empty();
        }
        return Optional.of(change(
                name,
                figure.applyAsDouble(was),
                figure.applyAsDouble(is),
                side -> Series.ofPercentile(side.index(), side.evidence().trials(), percentile),
                drift,
                isOpenLoop() ? Weight.DECISIVE : Weight.INFORMATIVE));
    }

    private MetricChange change(
            Figure figure, double from, double to, Function<CellResult, Series> rounds, double drift, Weight weight) {
        Noise noise = Noise.betweenRuns(
                base.sampling().samples(rounds.apply(old)), next.sampling().samples(rounds.apply(cell)), drift);
        int intervals = pairs * (isOpenLoop() ? 4 : 2);
        return MetricChange.of(figure, from, to, noise, own -> own.margin(2.0 * intervals, 2), tolerance, weight);
    }

    /** The factor by which a machine may differ between the runs. */
    public double drift() {
        return Stream.of(old, cell)
                        .allMatch(each ->
                                each.settings().get(Keys.WORKLOAD).sleep().compareTo(LONG_SLEEP) >= 0
                                        && !each.has(FindingId.SHARED_CPU)
                                        && !each.has(FindingId.PROVIDER_CPU))
                ? LITTLE_DRIFT
                : CPU_DRIFT;
    }

    /** The throughput of an open loop that keeps up is its rate, whatever the machine's speed. */
    private static boolean keepsUp(CellResult cell) {
        return cell.settings().isOpenLoop() && !cell.has(FindingId.PAST_KNEE);
    }

    private boolean isOpenLoop() {
        return old.settings().isOpenLoop() && cell.settings().isOpenLoop();
    }

    /** The figure is 0 if no call was timed. */
    private static Series handlerMicros(CellResult side) {
        Function<TrialRecord, ProcessUsage> providers = trial -> new ProcessUsage(trial.processes(Role.PROVIDER));
        return Series.ofQuotient(
                side.index(),
                side.evidence().trials(),
                trial -> providers
                                .apply(trial)
                                .grew(sample -> sample.calls().work().cpuNanos())
                        / 1e3,
                trial -> providers
                        .apply(trial)
                        .grew(sample -> sample.calls().work().calls()));
    }
}
