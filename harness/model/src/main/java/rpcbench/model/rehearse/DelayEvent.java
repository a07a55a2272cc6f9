package rpcbench.model.rehearse;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Words;
import rpcbench.model.DependencyTraffic;
import rpcbench.model.Extras;

/**
 * A trial that began with a slow dependency. If the objective broke, the delay was removed and the load went on.
 *
 * @param delayedSeconds how long the delay lasted
 * @param waitingCalls how many calls were under way at its end
 * @param recoverySeconds from its end until the objective held again; absent if it did not in time
 * @param exit how the service ended, if it did
 */
public record DelayEvent(
        Setup setup,
        Outcome outcome,
        double delayedSeconds,
        DependencyTraffic traffic,
        long waitingCalls,
        @Nullable Double recoverySeconds,
        @Nullable String exit) {
    public static final Extras.Field<DelayEvent> FIELD = new Extras.Field<>("delay", DelayEvent.class);

    public static final Duration RECOVERY_LIMIT = Duration.ofSeconds(30);

    /** Why a delay is tried. */
    public enum Purpose {
        SEARCH,
        /** For longer, since the best delay of the search may have held by luck. */
        CONFIRM,
        /** Well past what the service tolerates, to see what runs out and whether it comes back. */
        OVERLOAD;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /** What became of the objective. */
    public enum Outcome {
        HELD,
        /** By so little that a pause of the machine could be the cause. */
        MISSED,
        BROKE;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /** One delay to try. */
    public record Setup(String dependency, Purpose purpose, double millis) {}
}
