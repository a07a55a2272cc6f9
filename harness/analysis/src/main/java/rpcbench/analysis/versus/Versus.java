package rpcbench.analysis.versus;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.MetricChange.Figure;
import rpcbench.analysis.MetricChange.Weight;
import rpcbench.analysis.decide.FailureCounts;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.PooledNoise;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Round;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.decide.Throughputs;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.model.RequestCounts;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.versus.VersusGoal;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceWatch;

/**
 * What a run of two builds says about the new one. The old build is the first cell.
 *
 * @param throughput absent unless both builds answered; at a set rate it is shown and not checked
 * @param checks the figures that gate
 * @param fresh whether rpcbench starts the builds, and so can start them again
 */
public record Versus(
        double tolerance,
        @Nullable MetricChange throughput,
        List<MetricChange> checks,
        Build old,
        Build next,
        List<Round> rounds,
        boolean fresh) {
    public static final List<Integer> CELLS = List.of(0, 1);

    /** The figures are looked at after every round, and after each launch. Set by simulation. */
    private static final double CHANCES_IN_ROUNDS = 20;

    private static final double CHANCES_IN_A_LAUNCH = 0.5;

    /**
     * How one build's requests went.
     *
     * @param failure why it could not be measured: it exited, never listened, or gave no good reply in any window
     */
    public record Build(RequestCounts requests, @Nullable String failure) {}

    public static Versus of(Run run) {
        Plan plan = run.header().plan();
        double tolerance = VersusGoal.of(plan).maxRegression();
        boolean fresh = Jvms.of(plan).secondsToStart(CELLS) > 0;
        List<Round> rounds = Round.of(run, CELLS);
        List<Series> rates = Throughputs.of(run, CELLS, rounds, true);
        Optional<MetricChange> throughput = check(Figure.THROUGHPUT, rates::get, fresh, tolerance, Weight.DECISIVE);
        List<TrialRecord> windows = run.trials();
        Stream<Optional<MetricChange>> checks = plan.cells().get(0).isOpenLoop()
                ? Stream.of(
                        check(
                                Figure.P50,
                                cell -> Series.ofPercentile(cell, windows, 50),
                                fresh,
                                tolerance,
                                Weight.DECISIVE),
                        check(
                                Figure.P99,
                                cell -> Series.ofPercentile(cell, windows, 99),
                                fresh,
                                tolerance,
                                Weight.EARLY_WARNING),
                        check(Figure.CPU, cell -> cpuMicros(cell, windows, plan), fresh, tolerance, Weight.DECISIVE))
                : Stream.of(throughput);
        return new Versus(
                tolerance,
                throughput.orElse(null),
                checks.flatMap(Optional::stream).toList(),
                build(run, rates.get(0)),
                build(run, rates.get(1)),
                rounds,
                fresh);
    }

    /** Empty unless both builds have the figure. */
    public static Optional<MetricChange> check(
            Figure figure, IntFunction<Series> ofBuild, boolean fresh, double tolerance, Weight weight) {
        Series old = ofBuild.apply(0);
        Series next = ofBuild.apply(1);
        Noise noise = Noise.between(old, next, Jvms.BETWEEN_TWO, PooledNoise.NONE, figure == Figure.THROUGHPUT);
        // Services that cannot be started again spend the whole budget on one pair, which gives more chances to err
        // with it.
        double chances = (fresh ? 2 : 3) + CHANCES_IN_A_LAUNCH * old.launches().length;
        return old.figure() > 0 && next.figure() > 0
                ? Optional.of(MetricChange.of(
                        figure,
                        old.figure(),
                        next.figure(),
                        noise,
                        own -> own.margin((fresh ? 1 : 3) * CHANCES_IN_ROUNDS, chances),
                        tolerance,
                        weight))
                : Optional.empty();
    }

    /** Without a working old build there is nothing to compare with, so that is undecided. */
    public Verdict verdict() {
        if (old.failure() != null) {
            return Verdict.of(Outcome.UNDECIDED);
        } else if (next.failure() != null || hasNewFailures() || isSlower()) {
            return Verdict.of(Outcome.WORSE);
        }
        return Verdict.of(
                checks.isEmpty() || checks.stream().anyMatch(MetricChange::isOpen)
                        ? Outcome.UNDECIDED
                        : Outcome.GOOD_ENOUGH);
    }

    public boolean isSlower() {
        return checks.stream().anyMatch(MetricChange::isRegression);
    }

    public boolean hasNewFailures() {
        return FailureCounts.rose(old.requests(), next.requests(), tolerance);
    }

    public int launches() {
        return (int) rounds.stream()
                .mapToInt(round -> Round.launch(round.id()))
                .distinct()
                .count();
    }

    private static Build build(Run run, Series rate) {
        RequestCounts requests = QuestionData.requests(run, rate.cell());
        String whyNoFigure = requests.ok() == 0
                ? "no request succeeded"
                : "its calls outlasted every window; raise -d to several times their latency";
        return new Build(
                requests,
                run.trials().stream()
                        .filter(trial -> trial.cell() == rate.cell() && trial.failure() != null)
                        .map(trial -> requireNonNull(trial.failure()).message())
                        .findFirst()
                        .orElse(rate.size() > 0 && rate.figure() == 0 ? whyNoFigure : null));
    }

    /** For each good reply. The figure is 0 where no process was watched. */
    private static Series cpuMicros(int cell, List<TrialRecord> windows, Plan plan) {
        Function<TrialRecord, Optional<Double>> cores = trial -> trial.extras()
                .get(ServiceWatch.FIELD)
                .flatMap(watch -> new ServiceUsage(List.of(watch)).rate(ServiceReading.Figure.CPU_SECONDS));
        List<TrialRecord> watched =
                windows.stream().filter(trial -> cores.apply(trial).isPresent()).toList();
        return Series.ofQuotient(
                cell, watched, trial -> 1e6 * cores.apply(trial).orElseThrow(), trial -> trial.throughput(plan));
    }
}
