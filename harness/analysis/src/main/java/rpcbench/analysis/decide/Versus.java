package rpcbench.analysis.decide;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.decide.VersusCheck.Figure;
import rpcbench.analysis.decide.VersusCheck.Outcome;
import rpcbench.analysis.evidence.ServiceUsage;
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
        @Nullable VersusCheck throughput,
        List<VersusCheck> checks,
        Build old,
        Build next,
        int rounds,
        int launches,
        boolean fresh) {
    static final List<Integer> CELLS = List.of(0, 1);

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
        boolean atRate = plan.cells().get(0).isOpenLoop();
        List<VersusCheck> checks = new ArrayList<>();
        VersusCheck throughput = null;
        if (rates.stream().allMatch(rate -> rate.figure() > 0)) {
            throughput = VersusCheck.of(Figure.THROUGHPUT, rates.get(0), rates.get(1), tolerance, fresh);
            if (atRate) {
                add(checks, Figure.P50, percentiles(run, 50), tolerance, fresh);
                add(checks, Figure.P99, percentiles(run, 99), tolerance, fresh);
                add(checks, Figure.CPU, cpuMicros(run), tolerance, fresh);
            } else {
                checks.add(throughput);
            }
        }
        return new Versus(
                tolerance,
                throughput,
                List.copyOf(checks),
                build(run, rates.get(0)),
                build(run, rates.get(1)),
                Math.min(rates.get(0).size(), rates.get(1).size()),
                rates.get(0).launches().length,
                fresh);
    }

    /** Without a working old build there is nothing to compare with, so that is undecided. */
    public Outcome verdict() {
        if (old.failure() != null) {
            return Outcome.UNDECIDED;
        } else if (next.failure() != null || hasNewFailures() || isSlower()) {
            return Outcome.REGRESSION;
        }
        return checks.isEmpty() || checks.stream().anyMatch(VersusCheck::isOpen) ? Outcome.UNDECIDED : Outcome.PASS;
    }

    public boolean isSlower() {
        return checks.stream().anyMatch(check -> check.outcome() == Outcome.REGRESSION);
    }

    public boolean hasNewFailures() {
        return FailureCounts.rose(old.requests(), next.requests(), tolerance);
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

    private static void add(
            List<VersusCheck> checks, Figure figure, List<Series> both, double tolerance, boolean fresh) {
        if (both.stream().allMatch(series -> series.figure() > 0)) {
            checks.add(VersusCheck.of(figure, both.get(0), both.get(1), tolerance, fresh));
        }
    }

    private static List<Series> percentiles(Run run, double percentile) {
        return CELLS.stream()
                .map(cell -> Series.ofPercentile(cell, run.trials(), percentile))
                .toList();
    }

    /** For each good reply. The figures are 0 where no process was watched. */
    private static List<Series> cpuMicros(Run run) {
        Plan plan = run.header().plan();
        List<TrialRecord> watched = run.trials().stream()
                .filter(trial -> cpuCores(trial).isPresent())
                .toList();
        return CELLS.stream()
                .map(cell -> Series.ofQuotient(
                        cell, watched, trial -> 1e6 * cpuCores(trial).orElseThrow(), trial -> trial.throughput(plan)))
                .toList();
    }

    private static Optional<Double> cpuCores(TrialRecord trial) {
        return trial.extras()
                .get(ServiceWatch.FIELD)
                .flatMap(watch -> new ServiceUsage(List.of(watch)).rate(ServiceReading.Figure.CPU_SECONDS));
    }
}
