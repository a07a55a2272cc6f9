package rpcbench.model.capacity;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.Objective;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Plan;

/**
 * What a capacity run looks for.
 *
 * @param targetRate the rate that a recommended setup must hold
 * @param step the shortest window of a step
 * @param confirmation the shortest window of the trial that ends the bisection
 * @param hold the shortest window in which the result must hold. Runs of earlier releases have none: their result is the rate that
 *     ended the bisection, and their safe rate rests on one burst
 * @param warmup the longest that the search itself warms a user's service; absent if it does not
 * @param fitsConnections whether the search may use more connections than a cell's concurrency
 * @param survive present if the run also looks for each cell's safe rate
 */
public record CapacityGoal(
        Objective objective,
        @Nullable Double targetRate,
        Duration step,
        Duration confirmation,
        @Nullable Duration hold,
        @Nullable Duration warmup,
        boolean fitsConnections,
        @Nullable BurstGoal survive) {
    public static final String NAME = "capacity";

    public static CapacityGoal of(Plan plan) {
        return plan.goal().options(CapacityGoal.class);
    }

    public Goal asGoal() {
        return new Goal(NAME, this);
    }

    /** Why a step is taken. */
    public enum Phase {
        /** A closed loop, until a user's service stops getting faster. */
        WARM,
        /** A closed loop, to find the connections and the rates that are worth trying. */
        PROBE,
        SEARCH,
        CONFIRM,
        /** Only to fill the plot of latency against load. */
        CURVE,
        /** The long window that gives the result. */
        HOLD,
        /** A closed loop of one caller, to see whether the service answers in time again. */
        WAIT;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /** One trial of a search. A closed loop has no rate. */
    public record Step(Phase phase, @Nullable Double rate, int connections, Duration leadIn, Duration window) {
        public static final Extras.Field<Step> FIELD = new Extras.Field<>("step", Step.class);

        public Settings applyTo(Settings cell) {
            return cell.with(Keys.RATE, Optional.ofNullable(rate)).with(Keys.CONCURRENCY, connections);
        }
    }
}
