package rpcbench.runner.capacity;

import java.time.Duration;
import java.util.Objects;
import rpcbench.model.capacity.BurstGoal;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.plan.Plan;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.RunListener;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.TimeEstimates;

/** Searches for each cell's capacity, and then for its safe rate if the goal asks for one. */
public record CapacityRunner(Plan plan) implements GoalRunner {
    /** About how many steps a search takes, and how many confirmations or bursts. */
    private static final int STEPS = 25;

    private static final int LONG_STEPS = 6;

    @Override
    public Schedule schedule(RunListener listener) {
        CapacityGoal goal = CapacityGoal.of(plan);
        return goal.survive() == null ? new CapacitySchedule(goal) : new SafeRateSchedule(goal);
    }

    @Override
    public Duration measuring() {
        CapacityGoal goal = CapacityGoal.of(plan);
        BurstGoal burst = goal.survive();
        Duration longStep = burst == null
                ? goal.confirmation()
                : goal.confirmation().plus(burst.length()).plus(burst.recover());
        return goal.step()
                .multipliedBy(STEPS)
                .plus(longStep.multipliedBy(LONG_STEPS))
                .plus(Objects.requireNonNullElse(goal.hold(), Duration.ZERO))
                .plus(
                        goal.warmup() == null || plan.targets().isEmpty()
                                ? Duration.ZERO
                                : goal.step().multipliedBy(STEPS))
                .multipliedBy(plan.cells().size());
    }

    @Override
    public String outline() {
        return "searched in about %s. This search overloads the service on purpose%s."
                .formatted(
                        TimeEstimates.format(TimeEstimates.total(plan, measuring())),
                        CapacityGoal.of(plan).survive() == null
                                ? ""
                                : ", and then sends it bursts at twice its capacity");
    }
}
