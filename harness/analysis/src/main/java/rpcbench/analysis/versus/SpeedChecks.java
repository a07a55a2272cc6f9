package rpcbench.analysis.versus;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.CellDoubts;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.MetricChange.Figure;
import rpcbench.analysis.MetricChange.Weight;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.decide.Round;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.analysis.findings.Findings;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.model.CheckLoad;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceWatch;

/**
 * The fine comparison of two builds, round by round. It is on throughput, or at a set rate on latency and CPU. Where the
 * generator limits a closed loop, throughput hides a slower build, so the builds are compared at a rate that the generator can hold.
 *
 * @param throughput absent unless both builds answered; at a set rate it is shown and not checked
 * @param atLowerRate whether the generator was the limit, so that the rounds are those of {@link CheckLoad#AT_RATE}
 */
public record SpeedChecks(
        @Nullable MetricChange throughput,
        List<MetricChange> checks,
        List<Round> rounds,
        boolean atLowerRate,
        List<Doubt> doubts) {
    /** A system counts CPU time in ticks. Below this share of a core they are too few to rule out a small rise. */
    private static final double MEASURABLE_CORES = 0.1;

    private static final double ALLOWANCE_FOR_TICKS = 0.1;

    /** @param rates each build's throughput in the rounds */
    static SpeedChecks of(Run run, List<Round> rounds, List<Series> rates, boolean fresh, double tolerance) {
        Plan plan = run.header().plan();
        CellDoubts old = doubts(run, 0, Versus.OLD);
        CellDoubts next = doubts(run, 1, Versus.NEW);
        List<Doubt> doubts = new ArrayList<>(next.against(old));
        next.aboutItself().ifPresent(doubts::add);
        Optional<MetricChange> throughput = check(Figure.THROUGHPUT, rates::get, fresh, tolerance, Weight.DECISIVE);
        List<TrialRecord> atRate = run.checkTrials(CheckLoad.AT_RATE, Versus.CELLS);
        boolean limited = old.generatorLimit() != null || next.generatorLimit() != null || !atRate.isEmpty();
        List<MetricChange> checks = new ArrayList<>();
        if (plan.cells().get(0).isOpenLoop()) {
            checks.addAll(latencyAndCpu(plan, run.trials(), fresh, tolerance));
            check(
                            Figure.P99,
                            cell -> Series.ofPercentile(cell, run.trials(), 99),
                            fresh,
                            tolerance,
                            Weight.EARLY_WARNING)
                    .ifPresent(checks::add);
        } else if (limited) {
            Weight weight = next.generatorLimit() == null ? Weight.EARLY_WARNING : Weight.INFORMATIVE;
            throughput.map(check -> check.withWeight(weight)).ifPresent(checks::add);
            checks.addAll(latencyAndCpu(plan, atRate, fresh, tolerance));
            doubts.removeIf(doubt -> doubt.kind() == Doubt.Kind.GENERATOR_LIMIT && !atRate.isEmpty());
        } else {
            throughput.ifPresent(checks::add);
        }
        return new SpeedChecks(
                throughput.orElse(null),
                List.copyOf(checks),
                limited ? Round.ofWindows(plan, atRate, Versus.CELLS) : rounds,
                limited,
                List.copyOf(doubts));
    }

    private static CellDoubts doubts(Run run, int cell, String name) {
        Evidence evidence = new Evidence(run, cell);
        return CellDoubts.of(run, cell, evidence, Findings.of(evidence, List.of()), name);
    }

    private static List<MetricChange> latencyAndCpu(
            Plan plan, List<TrialRecord> windows, boolean fresh, double tolerance) {
        List<TrialRecord> watched =
                windows.stream().filter(trial -> cores(trial).isPresent()).toList();
        IntFunction<Series> cpu = cell -> Series.ofQuotient(
                cell, watched, trial -> 1e6 * cores(trial).orElseThrow(), trial -> trial.throughput(plan));
        boolean measurable = watched.stream()
                        .mapToDouble(trial -> cores(trial).orElseThrow())
                        .average()
                        .orElse(0)
                >= MEASURABLE_CORES;
        return Stream.of(
                        check(
                                Figure.P50,
                                cell -> Series.ofPercentile(cell, windows, 50),
                                fresh,
                                tolerance,
                                Weight.DECISIVE),
                        measurable
                                ? check(Figure.CPU, cpu, fresh, tolerance, Weight.DECISIVE)
                                : check(
                                        Figure.CPU,
                                        cpu,
                                        fresh,
                                        Math.round(1e6 * (tolerance + ALLOWANCE_FOR_TICKS)) / 1e6,
                                        Weight.COARSE))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Double> cores(TrialRecord trial) {
        return trial.extras()
                .get(ServiceWatch.FIELD)
                .flatMap(watch -> new ServiceUsage(List.of(watch)).rate(ServiceReading.Figure.CPU_SECONDS));
    }

    private static Optional<MetricChange> check(
            Figure figure, IntFunction<Series> ofBuild, boolean fresh, double tolerance, Weight weight) {
        return MetricChange.between(
                figure, ofBuild.apply(0), ofBuild.apply(1), Jvms.BETWEEN_TWO, fresh, tolerance, weight);
    }
}
