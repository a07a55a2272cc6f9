package rpcbench.runner.studies;

import java.util.List;
import java.util.Optional;
import rpcbench.analysis.sizing.Capacity;
import rpcbench.analysis.sizing.CapacitySearch;
import rpcbench.analysis.sizing.StepResult;
import rpcbench.model.CapacityGoal;
import rpcbench.model.Extras;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialOutcome;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** Searches for each cell's capacity. The cells take one step each in turn, until every search is over. */
final class CapacitySchedule implements Schedule {
    private static final int FORK = 1;
    private static final int DRAIN_ATTEMPTS = 12;

    private final CapacityGoal goal;

    private CapacitySchedule(CapacityGoal goal) {
        this.goal = goal;
    }

    static Optional<Schedule> of(RunHeader header) {
        return Optional.ofNullable(header.search()).map(CapacitySchedule::new);
    }

    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        List<Integer> pending = records.cells().stream()
                .filter(cell -> nextStep(records, cell).isPresent())
                .toList();
        return pending.isEmpty() ? Optional.empty() : Optional.of(new Fork(FORK, pending));
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        return FixedRounds.nextInRounds(
                        records, running, cell -> nextStep(records, cell).isPresent())
                .map(cell -> {
                    CapacityGoal.Step step = nextStep(records, cell).orElseThrow();
                    int round = records.nextRound(cell, FORK);
                    return new SearchStep(new WindowTrial(
                            cell,
                            FORK,
                            round,
                            step.applyTo(records.plan().cells().get(cell)),
                            new LoadAmount(
                                    step.leadIn(),
                                    step.window(),
                                    null,
                                    true,
                                    WindowTrial.seed(records.plan(), FORK, round)),
                            Extras.NONE.with(CapacityGoal.Step.FIELD, step)));
                });
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        TrialRecord trial = records.trial(((SearchStep) ended).trial());
        StepResult result = StepResult.of(goal.objective(), trial);
        CapacityGoal.Step step = result.step();
        String outcome = step.rate() == null
                ? "%d connections carried %s/s"
                        .formatted(step.connections(), Units.figure(trial.throughput(records.plan())))
                : Units.figure(step.rate()) + "/s "
                        + (result.isMet() ? "meets the objective" : "does not: " + String.join(", ", result.missed()));
        return Optional.of("%s %s: %s".formatted(step.phase(), records.label(trial.cell()), outcome));
    }

    private Optional<CapacityGoal.Step> nextStep(RunRecords records, int cell) {
        if (records.hasFailed(cell, FORK)
                || records.nextRound(cell, FORK) > records.plan().rounds()) {
            return Optional.empty();
        }
        List<StepResult> soFar = Capacity.trials(records.run(), cell).stream()
                .map(trial -> StepResult.of(goal.objective(), trial))
                .toList();
        return new CapacitySearch(goal, records.plan().cells().get(cell), soFar).next();
    }

    /** One trial of the search, after which a user's service is given time to drain. */
    private record SearchStep(WindowTrial trial) implements Step {
        @Override
        public List<Integer> cells() {
            return trial.cells();
        }

        @Override
        public void run(StepContext launch) {
            TrialOutcome outcome = trial.measure(launch);
            if (trial.settings().hasTarget() && outcome.timedOut() && outcome.throughput() > 0) {
                awaitDrained(launch.jvms());
            }
        }

        /** The service may still be working on calls that timed out. Its queue is first in, first out, so a prompt reply shows that it has drained. */
        private void awaitDrained(RunningJvms jvms) {
            Settings oneCaller = trial.settings()
                    .with(Keys.RATE, Optional.empty())
                    .with(Keys.CONCURRENCY, 1)
                    .with(Keys.DRIVER_THREADS, 1);
            boolean busy = true;
            for (int attempt = 0; busy && attempt < DRAIN_ATTEMPTS; attempt++) {
                busy = new Trial(oneCaller, jvms)
                        .run(LoadAmount.requests(1, trial.load().seed()))
                        .timedOut();
            }
        }
    }
}
