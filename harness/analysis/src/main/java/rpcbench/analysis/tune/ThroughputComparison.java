package rpcbench.analysis.tune;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import rpcbench.analysis.CellDoubts;
import rpcbench.analysis.Interval;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.decide.CountingError;
import rpcbench.analysis.decide.FailureCounts;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.analysis.findings.Findings;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.Units;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadChoice;
import rpcbench.model.RequestCounts;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.plan.Plan;
import rpcbench.model.tune.Stage;
import rpcbench.model.watch.ServiceReading;

/** Compares the most that two cells carry in a closed loop, in rounds of one window each. */
record ThroughputComparison(StageRecords records) implements SpeedComparison {
    /** Against a candidate this many times faster, the reference keeps its own callers, since the candidate's would swamp it. */
    private static final double FAR_AHEAD = 1.5;

    /** The rounds end early for a candidate that is measured below the first ratio, or is surely below the second. */
    private static final double NO_GAIN = 1.04;

    private static final double SURELY_NO_GAIN = 1.1;
    private static final double LOSS = 0.9;

    /** A compiler cannot have held back a service that uses less of a core than this. */
    private static final double BUSY_CORES = 0.5;

    @Override
    public Optional<Window> next() {
        Stage stage = records.stage();
        for (int cell : List.of(stage.candidate().cell(), stage.reference().cell())) {
            Optional<Window> probe = ramp(cell).next().map(step -> new Window(cell, step));
            if (probe.isPresent()) {
                return probe;
            }
        }
        int rounds = stage.cells().stream()
                .mapToInt(cell -> counted(cell).size())
                .min()
                .orElseThrow();
        List<Integer> behind = stage.cells().stream()
                .filter(cell -> counted(cell).size() == rounds)
                .toList();
        if (behind.size() == stage.cells().size()
                && rounds >= stage.fewestRounds()
                && (rounds >= stage.mostRounds() || result().outcome() != Outcome.UNDECIDED)) {
            return Optional.empty();
        }
        int cell = behind.get(rounds % behind.size());
        // Windows on fresh processes grow, so that what only shows under a longer load counts too.
        boolean grows = stage.kind().isFresh() && stage.cells().size() > 1;
        Duration length = stage.window().multipliedBy(grows ? Math.min(stage.fewestRounds(), rounds + 1) : 1);
        CallerRamp ramp = ramp(cell);
        return Optional.of(new Window(
                cell, ramp.step(CapacityGoal.Phase.SEARCH, ramp.chosen().concurrency(), length)));
    }

    @Override
    public Result result() {
        Run run = records.asRun(this::counted);
        Evidence reference = new Evidence(run, 0);
        Evidence candidate = new Evidence(run, 1);
        RequestCounts requests = candidate.traffic().requests();
        if (requests.ok() == 0 || FailureCounts.rose(reference.traffic().requests(), requests, LEAST_GAIN)) {
            return new Result(Outcome.WORSE, null, Units.percent(requests.failedShare()) + " of its requests failed");
        }
        Plan plan = run.header().plan();
        Optional<MetricChange> found = MetricChange.between(
                MetricChange.Figure.THROUGHPUT,
                Series.ofThroughput(0, run.trials(), plan),
                Series.ofThroughput(1, run.trials(), plan),
                Jvms.BETWEEN_TWO,
                true,
                LEAST_GAIN + CountingError.of(run, 0) + CountingError.of(run, 1),
                MetricChange.Weight.DECISIVE);
        if (found.isEmpty()) {
            return new Result(Outcome.UNDECIDED, null, "no call ended within the windows of one of the two");
        }
        MetricChange change = found.get();
        Interval interval = change.interval();
        boolean gains = change.outcome() == Verdict.Outcome.BETTER;
        if (!gains && change.ratio() >= NO_GAIN && (interval == null || interval.high() >= SURELY_NO_GAIN)) {
            return new Result(Outcome.UNDECIDED, interval, "the gain is within the noise");
        }
        List<Doubt> doubts = Verdict.of(
                        gains ? Verdict.Outcome.BETTER : Verdict.Outcome.WORSE,
                        doubts(run, 1, candidate).against(doubts(run, 0, reference)))
                .doubts();
        return doubts.isEmpty()
                ? new Result(
                        gains ? Outcome.GAIN : change.ratio() < LOSS ? Outcome.WORSE : Outcome.NO_GAIN, interval, "")
                : new Result(Outcome.UNDECIDED, interval, doubts.get(0).evidence());
    }

    @Override
    public Stage.Side measured(Stage.Side side) {
        List<TrialRecord> windows = counted(side.cell());
        double rate = Series.ofThroughput(side.cell(), windows, records.plan()).figure();
        return new Stage.Side(side.cell(), records.step(windows.get(0)).connections(), rate, rate);
    }

    @Override
    public List<TrialRecord> counted(int cell) {
        return records.windows(cell, CapacityGoal.Phase.SEARCH);
    }

    @Override
    public List<TrialRecord> saturated(int cell) {
        return counted(cell);
    }

    /** Only a new candidate looks for its callers. The reference gets as many, so that the load favours neither. */
    private CallerRamp ramp(int cell) {
        Stage stage = records.stage();
        Stage.Side reference = stage.reference();
        Stage.Side candidate = stage.candidate();
        Settings settings = records.settings(cell);
        int start;
        if (cell != candidate.cell()) {
            LoadChoice.Level rival = ramp(candidate.cell()).chosen();
            start = rival.readings().get(0).throughput() > FAR_AHEAD * reference.rate()
                    ? reference.callers()
                    : rival.concurrency();
        } else {
            start = candidate.isMeasured()
                    ? candidate.callers()
                    : Math.max(Concurrency.atStart(settings), reference.callers() / 2);
        }
        return new CallerRamp(
                records,
                records.windows(cell, CapacityGoal.Phase.PROBE),
                start,
                Concurrency.isAuto(settings) && cell == candidate.cell() && !candidate.isMeasured(),
                stage.window());
    }

    static boolean isBusy(ServiceUsage service) {
        return service.rate(ServiceReading.Figure.CPU_SECONDS).orElse(0.0) >= BUSY_CORES;
    }

    private static CellDoubts doubts(Run run, int cell, Evidence evidence) {
        CellDoubts all = CellDoubts.of(
                run,
                cell,
                evidence,
                Findings.of(evidence, List.of()),
                evidence.settings().text(Keys.TARGET));
        boolean compilerMatters = evidence.service()
                .filter(service -> service.tier().jvm() && isBusy(service))
                .isPresent();
        return new CellDoubts(compilerMatters ? all.cold() : null, all.generatorLimit(), null, null);
    }
}
