package rpcbench.runner.rehearse;

import java.time.Duration;
import rpcbench.model.plan.Plan;
import rpcbench.model.rehearse.RehearseGoal;
import rpcbench.model.service.ServiceCommand;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.RunListener;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.TimeEstimates;

/** Rehearses each cell's start, its slow dependencies and its stop. */
public record RehearseRunner(Plan plan) implements GoalRunner {
    /** What each part takes for a Spring Boot service on two cores. */
    private static final Duration START_AND_STOP = Duration.ofSeconds(40);

    private static final Duration DEPENDENCY = Duration.ofSeconds(90);
    private static final Duration CURES = Duration.ofMinutes(3);

    @Override
    public Schedule schedule(RunListener listener) {
        return new RehearseSchedule(listener);
    }

    @Override
    public Duration measuring() {
        return withGoodStarts().plus(CURES.multipliedBy(plan.cells().size()));
    }

    @Override
    public String outline() {
        return "rehearsed in about %s, or %s if no start needs a cure. A service that starts quickly takes less."
                .formatted(TimeEstimates.format(measuring()), TimeEstimates.format(withGoodStarts()));
    }

    private Duration withGoodStarts() {
        long dependencies = plan.cells().stream()
                .mapToLong(cell -> ServiceCommand.of(plan.targets(), cell)
                        .orElseThrow()
                        .dependencies()
                        .size())
                .sum();
        return START_AND_STOP
                .multipliedBy(
                        (long) RehearseGoal.of(plan).starts() * plan.cells().size())
                .plus(DEPENDENCY.multipliedBy(dependencies));
    }
}
