package rpcbench.model.versus;

import java.util.List;
import java.util.Objects;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Plan;

/**
 * To check a new build, which is the second cell, against an old one.
 *
 * @param maxRegression the most that the new build may lose, as a fraction
 * @param ignored JSON pointers to the parts of an answer that may differ
 */
public record VersusGoal(double maxRegression, boolean failsOnUndecided, List<String> ignored) {
    public static final String NAME = "versus";

    /** A stored goal may lack the list. */
    public VersusGoal {
        ignored = Objects.requireNonNullElse(ignored, List.of());
    }

    public static VersusGoal of(Plan plan) {
        return plan.goal().options(VersusGoal.class);
    }

    public Goal asGoal() {
        return new Goal(NAME, this);
    }
}
