package rpcbench.model.rehearse;

import rpcbench.model.Objective;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Plan;

/**
 * What a rehearsal holds a service to. The rate is each cell's own.
 *
 * @param starts how often the start and the stop are repeated
 * @param warmCalls how many calls each instance gets before the rate
 */
public record RehearseGoal(Objective objective, int starts, int warmCalls) {
    public static final String NAME = "rehearse";

    public static RehearseGoal of(Plan plan) {
        return plan.goal().options(RehearseGoal.class);
    }

    public Goal asGoal() {
        return new Goal(NAME, this);
    }
}
