package rpcbench.model.versus;

import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Plan;

/**
 * To check a new build, which is the second cell, against an old one.
 *
 * @param maxRegression the most that the new build may lose, as a fraction
 */
public record VersusGoal(double maxRegression, boolean failsOnUndecided) {
    public static final String NAME = "versus";

    public static VersusGoal of(Plan plan) {
        return plan.goal().options(VersusGoal.class);
    }

    public Goal asGoal() {
        return new Goal(NAME, this);
    }
}
