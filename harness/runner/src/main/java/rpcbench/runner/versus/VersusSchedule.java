package rpcbench.runner.versus;

import static java.util.Objects.requireNonNull;
import static rpcbench.analysis.versus.Versus.CELLS;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.versus.SpeedChecks;
import rpcbench.analysis.versus.Versus;
import rpcbench.analysis.versus.VersusStep;
import rpcbench.core.Units;
import rpcbench.model.CheckLoad;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.TurnRound;
import rpcbench.model.plan.Plan;
import rpcbench.model.versus.AnswerComparison;
import rpcbench.process.control.PeerException;
import rpcbench.runner.schedule.CheckStep;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.schedule.TurnLength;
import rpcbench.runner.schedule.TurnStep;
import rpcbench.runner.schedule.WindowTrial;

/** Turns what the gate needs next into steps. A round is made of short turns where they suit, and otherwise of windows. */
record VersusSchedule(AnswerCheck answers) implements Schedule {
    /** The first rounds of turns come after the first windows, which show whether turns suit. */
    private static final int FIRST_TURNS = 5;

    private static final Duration WINDOW_AT_RATE = Duration.ofSeconds(3);

    /** Of what the generator reached. Both builds get it at once, and a generator that is half busy adds little wait. */
    private static final double SHARE_OF_LIMIT = 0.25;

    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        Run run = records.run();
        return nextFork(records, VersusStep.of(run, Versus.of(run)));
    }

    @Override
    public Optional<Step> beforeWarmup(RunRecords records, Fork running) {
        if (running.cells().size() < CELLS.size()) {
            throw new PeerException(
                    "the two builds do not fit in memory at the same time; give them smaller heaps, or use a larger host");
        }
        boolean compared = AnswerComparison.of(records.run())
                .filter(known -> !known.provisional())
                .isPresent();
        return Optional.of(new Step.Of(CELLS, launch -> {
            if (!compared) {
                answers.compare(launch, running.number(), CELLS);
            }
            RegressionProfiler.prepare(launch);
        }));
    }

    @Override
    public boolean needsWarmup(RunRecords records) {
        return nextFork(records).isPresent() && !waitsForFreshStart(records);
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        Run run = records.run();
        Versus versus = Versus.of(run);
        VersusStep step = VersusStep.of(run, versus);
        int fork = running.number();
        if (waitsForFreshStart(records)
                || nextFork(records, step).filter(running::equals).isEmpty()) {
            return Optional.empty();
        }
        return toRepeat(records)
                .map(Step.class::cast)
                .or(() -> Optional.of(
                        step == VersusStep.SUSTAINED_LOAD
                                ? CheckStep.sustained(
                                        records,
                                        CELLS,
                                        fork,
                                        requireNonNull(versus.sustained().next()))
                                : round(records, fork, versus)));
    }

    @Override
    public void afterLastStep(StepContext launch, Fork running, Consumer<String> progress) {
        new RegressionProfiler(launch, progress).run(running.number());
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        if (ended instanceof CheckStep check) {
            return Optional.of(check.describe(records));
        }
        SpeedChecks speed = Versus.of(records.run()).speed();
        String round = "round " + speed.rounds().size()
                + speed.checks().stream()
                        .findFirst()
                        .map(VersusSchedule::describe)
                        .orElse("");
        return Optional.of(
                ended instanceof WindowTrial window
                        ? "trial  " + FixedRounds.describe(records, records.trial(window))
                                + (records.turns(CELLS).isEmpty()
                                                && records.run().trials().size() % CELLS.size() == 0
                                        ? "\n" + round
                                        : "")
                        : round);
    }

    private Optional<Fork> nextFork(RunRecords records, VersusStep step) {
        Run run = records.run();
        int last = IntStream.concat(
                        Stream.concat(run.trials().stream(), run.checkTrials().stream())
                                .mapToInt(TrialRecord::fork),
                        run.turns().stream().mapToInt(TurnRound::fork))
                .max()
                .orElse(1);
        return toRepeat(records)
                .map(WindowTrial::fork)
                .or(() -> Optional.of(step == VersusStep.FRESH_START ? last + 1 : last)
                        .filter(fork -> step != VersusStep.DONE))
                .filter(fork -> CELLS.stream().noneMatch(records::hasFailedInAnyFork))
                .map(fork -> new Fork(fork, CELLS));
    }

    private Step round(RunRecords records, int fork, Versus versus) {
        Plan plan = records.plan();
        int windows = CELLS.stream()
                .mapToInt(cell -> records.nextRound(cell, fork))
                .min()
                .orElseThrow();
        int turns = (int) records.turns(CELLS).stream()
                .filter(round -> round.fork() == fork)
                .count();
        boolean opening = records.run().trials().size() < Plan.RACE_WINDOWS * CELLS.size();
        if (!opening && versus.speed().atLowerRate()) {
            double reached = CELLS.stream()
                    .mapToDouble(
                            cell -> records.wholeTrial(cell, 1, 1).orElseThrow().throughput(plan))
                    .min()
                    .orElseThrow();
            return new CheckStep(
                    CELLS, fork, CheckLoad.AT_RATE, WINDOW_AT_RATE, Optional.of(Math.ceil(SHARE_OF_LIMIT * reached)));
        }
        int cell = plan.shuffled(CELLS, fork, windows).stream()
                .filter(each -> !records.hasWholeTrial(each, fork, windows))
                .findFirst()
                .orElseThrow();
        return TurnLength.of(records, CELLS, CELLS)
                .filter(length -> !opening || (windows > 1 && turns < FIRST_TURNS))
                .<Step>map(length -> new TurnStep(CELLS, fork, turns + 1, length))
                .orElseGet(() -> WindowTrial.planned(plan, cell, fork, windows));
    }

    /** A resumed run tries a window that failed again. */
    private static Optional<WindowTrial> toRepeat(RunRecords records) {
        return records.run().trials().stream()
                .filter(trial -> trial.failure() != null || trial.extras().cutShort())
                .findFirst()
                .map(trial -> WindowTrial.planned(records.plan(), trial.cell(), trial.fork(), trial.round()));
    }

    /** Whether these very processes gave answers that only a fresh start can judge. */
    private static boolean waitsForFreshStart(RunRecords records) {
        return records.run().checkTrials().stream()
                .filter(trial -> trial.launch() == records.lastLaunch())
                .flatMap(trial -> trial.extras().get(AnswerComparison.FIELD).stream())
                .anyMatch(AnswerComparison::provisional);
    }

    private static String describe(MetricChange check) {
        return String.format(
                        Locale.ROOT,
                        "  The new build's %s is %+.1f%%",
                        check.figure().words(),
                        100 * (check.ratio() - 1))
                + (check.maxLoss() < 1 ? ", with a loss of at most " + Units.percent(check.maxLoss()) + "." : ".");
    }
}
