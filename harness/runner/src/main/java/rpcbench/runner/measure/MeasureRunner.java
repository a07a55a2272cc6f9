package rpcbench.runner.measure;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import rpcbench.core.Units;
import rpcbench.model.measure.MeasureGoal;
import rpcbench.model.plan.Hosts;
import rpcbench.model.plan.Plan;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.RunListener;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.TimeEstimates;

/** Makes one load, as one trial of one cell. */
public record MeasureRunner(Plan plan) implements GoalRunner {
    @Override
    public Schedule schedule(RunListener listener) {
        boolean warmsItself = plan.warmup() != null && !startsService();
        Step step = MeasureGoal.of(plan).once()
                ? new OneRequest(listener)
                : new OneLoad(warmsItself ? requireNonNull(plan.warmup()) : Duration.ZERO, listener);
        return new OneStep(step, warmsItself);
    }

    @Override
    public Duration measuring() {
        return TimeEstimates.trials(plan);
    }

    @Override
    public String outline() {
        Duration window = plan.duration();
        return "one load of "
                + (window == null
                        ? Units.plural(requireNonNull(plan.requests()), "request")
                        : Units.formatTime(window));
    }

    @Override
    public boolean runsInThisProcess() {
        return plan.hosts().equals(Hosts.NONE) && !startsService() && plan.warmup() != null;
    }

    private boolean startsService() {
        return plan.providersOf(plan.cells().get(0)) > 0;
    }

    private record OneStep(Step step, boolean warmsItself) implements Schedule {
        @Override
        public Optional<Fork> nextFork(RunRecords records) {
            return Optional.of(new Fork(1, step.cells()))
                    .filter(fork -> !records.hasWholeTrial(0, 1, 1) && !records.hasFailed(0, 1));
        }

        @Override
        public Optional<Step> next(RunRecords records, Fork running) {
            return nextFork(records).map(fork -> step);
        }

        @Override
        public Optional<String> progress(RunRecords records, Step ended) {
            return Optional.empty();
        }
    }
}
