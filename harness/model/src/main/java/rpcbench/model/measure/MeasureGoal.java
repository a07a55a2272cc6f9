package rpcbench.model.measure;

import org.jspecify.annotations.Nullable;
import rpcbench.model.Objective;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Plan;

/**
 * To measure one load.
 *
 * @param objective what the load must achieve, if it is a gate
 * @param once whether it is one request, whose reply is shown
 * @param flameGraph whether the service is profiled during the load
 */
public record MeasureGoal(@Nullable Objective objective, boolean once, boolean flameGraph) {
    public static final String NAME = "measure";

    public static MeasureGoal of(Plan plan) {
        return plan.goal().options(MeasureGoal.class);
    }

    public Goal asGoal() {
        return new Goal(NAME, this);
    }
}
