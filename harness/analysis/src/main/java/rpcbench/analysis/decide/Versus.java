package rpcbench.analysis.decide;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.decide.VersusCheck.Figure;
import rpcbench.analysis.decide.VersusCheck.Outcome;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.model.RequestCounts;
import rpcbench.model.Role;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.TurnRound;
import rpcbench.model.plan.Plan;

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

    /** Empty for any other kind of run. */
    public static Optional<Versus> of(Run run) {
        return Optional.ofNullable(run.header().plan().decision().maxRegression())
                .map(tolerance -> of(run, tolerance));
    }

    private static Versus of(Run run, double tolerance) {
        Plan plan = run.header().plan();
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
        return next.requests().failsMoreThan(old.requests());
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

    /** It is fitted as a rate, CPU microseconds for each call. The figures are 0 where no process was watched. */
    private static List<Series> cpuMicros(Run run) {
        List<Round> rounds = run.trials().stream()
                .filter(trial -> trial.okInWindow() > 0
                        && !trial.processes(Role.PROVIDER).isEmpty())
                .collect(Collectors.groupingBy(
                        trial -> Round.id(trial.launch(), trial.round()),
                        TreeMap::new,
                        Collectors.mapping(trial -> cpuAndCalls(run.header().plan(), trial), Collectors.toList())))
                .entrySet()
                .stream()
                .map(round -> new Round(round.getKey(), 0, round.getValue()))
                .toList();
        return Throughputs.of(CELLS, rounds, true);
    }

    private static TurnRound.Part cpuAndCalls(Plan plan, TrialRecord trial) {
        double cores = new ProcessUsage(trial.processes(Role.PROVIDER)).cpuCores();
        return new TurnRound.Part(
                trial.cell(), Math.round(1e6 * cores * trial.seconds(plan)), 0, (double) trial.okInWindow());
    }
}
