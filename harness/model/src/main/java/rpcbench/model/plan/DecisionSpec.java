package rpcbench.model.plan;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a plan reaches its answers.
 *
 * @param race whether rounds go on until the answers are known ({@code rounds: auto})
 * @param within the loss that does not matter, as a fraction
 * @param budget the most time that a race spends measuring; absent to fit it to the plan
 * @param shortTurns whether rivals may take short turns; false for {@code slice: off}
 * @param slice the length of a short turn; absent to fit it to the calls
 * @param compare the names of the matrix keys in question; empty for every key that is not part of the load
 */
public record DecisionSpec(
        boolean race,
        double within,
        @Nullable Duration budget,
        boolean shortTurns,
        @Nullable Duration slice,
        List<String> compare) {
    /** A fixed number of rounds, each made of whole windows. */
    public static final DecisionSpec FIXED = new DecisionSpec(false, 0.05, null, false, null, List.of());

    public DecisionSpec withBudget(Duration changed) {
        return new DecisionSpec(race, within, changed, shortTurns, slice, compare);
    }
}
