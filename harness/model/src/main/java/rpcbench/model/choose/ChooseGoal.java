package rpcbench.model.choose;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Extras;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Plan;

/**
 * To choose a server for a user's own numbers, and to check it at a rate.
 *
 * @param rate that the winner must hold; absent to check it at a share of what it carried in the race
 * @param sizing how the workers and the queue were worked out, in sentences
 */
public record ChooseGoal(@Nullable Double rate, List<String> sizing) {
    public static final String NAME = "choose";

    /** Marks the trial that checks the winner. It is no part of the race. */
    public static final Extras.Field<CapacityGoal.Step> CHECK = new Extras.Field<>("check", CapacityGoal.Step.class);

    public static ChooseGoal of(Plan plan) {
        return plan.goal().options(ChooseGoal.class);
    }

    public Goal asGoal() {
        return new Goal(NAME, this);
    }
}
