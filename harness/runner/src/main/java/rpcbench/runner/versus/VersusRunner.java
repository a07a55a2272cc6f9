package rpcbench.runner.versus;

import static rpcbench.analysis.versus.Versus.CELLS;

import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;
import rpcbench.analysis.versus.Versus;
import rpcbench.analysis.versus.VersusStep;
import rpcbench.model.TrialRecord;
import rpcbench.model.TurnRound;
import rpcbench.model.plan.Plan;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.RunListener;
import rpcbench.runner.rank.RankRunner;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.TurnLength;
import rpcbench.runner.schedule.TurnStep;
import rpcbench.runner.schedule.WindowTrial;

/** Measures two builds until the gate can decide. A round is made of short turns where they suit, and otherwise of windows. */
public record VersusRunner(Plan plan) implements GoalRunner, Schedule {
    @Override
    public Schedule schedule(RunListener listener) {
        return this;
    }

    @Override
    public Duration measuring() {
        return plan.budget();
    }

    @Override
    public String outline() {
        return RankRunner.of(plan).outline();
    }

    @Override
    public Plan extended(String change) {
        return RankRunner.of(plan).extended(change);
    }

    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        VersusStep step = VersusStep.of(records.run());
        int last = IntStream.concat(
                        records.run().trials().stream().mapToInt(TrialRecord::fork),
                        records.run().turns().stream().mapToInt(TurnRound::fork))
                .max()
                .orElse(1);
        return toRepeat(records)
                .map(WindowTrial::fork)
                .or(() -> Optional.of(step == VersusStep.FRESH_START ? last + 1 : last)
                        .filter(fork -> step != VersusStep.DONE))
                .filter(fork -> CELLS.stream().noneMatch(records::hasFailedInAnyFork))
                .map(fork -> new Fork(fork, CELLS));
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        return nextFork(records)
                .filter(running::equals)
                .map(fork -> toRepeat(records).map(Step.class::cast).orElseGet(() -> round(records, fork.number())));
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        Versus versus = Versus.of(records.run());
        return Optional.of(
                ended instanceof WindowTrial window
                        ? "trial  " + FixedRounds.describe(records, records.trial(window))
                        : "round " + versus.rounds().size());
    }

    private Step round(RunRecords records, int fork) {
        int windows = CELLS.stream()
                .mapToInt(cell -> records.nextRound(cell, fork))
                .min()
                .orElseThrow();
        int turns = (int) records.turns(CELLS).stream()
                .filter(round -> round.fork() == fork)
                .count();
        int cell = plan.shuffled(CELLS, fork, windows).stream()
                .filter(each -> !records.hasWholeTrial(each, fork, windows))
                .findFirst()
                .orElseThrow();
        return TurnLength.of(records, CELLS, CELLS)
                .filter(length -> fork > 1 || windows > Plan.RACE_WINDOWS)
                .<Step>map(length -> new TurnStep(CELLS, fork, turns + 1, length))
                .orElseGet(() -> WindowTrial.planned(plan, cell, fork, windows));
    }

    /** A resumed run tries a window that failed again. */
    private Optional<WindowTrial> toRepeat(RunRecords records) {
        return records.run().trials().stream()
                .filter(trial -> trial.failure() != null || trial.extras().cutShort())
                .findFirst()
                .map(trial -> WindowTrial.planned(plan, trial.cell(), trial.fork(), trial.round()));
    }
}
