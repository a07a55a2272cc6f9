package rpcbench.model.rehearse;

import com.fasterxml.jackson.annotation.JsonValue;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Words;
import rpcbench.model.Extras;

/**
 * A trial that sent a new instance its first load. Times count from when its command was run.
 *
 * @param warmingSeconds how long the warming calls took
 * @param rampSeconds how long the rate took to rise, as the weight of a new Dubbo provider does
 * @param weightWarmupSeconds how long its registry says that takes; absent without a registry
 */
public record StartEvent(
        Setup setup,
        double listeningSeconds,
        double warmingSeconds,
        double firstCallSeconds,
        double rampSeconds,
        @Nullable Double weightWarmupSeconds) {
    public static final Extras.Field<StartEvent> FIELD = new Extras.Field<>("start", StartEvent.class);

    /** Why an instance is started. */
    public enum Purpose {
        /** As in a release. Only these starts are gated. */
        RELEASE,
        /** To see whether some warming calls cure the start. */
        WARMING,
        /** To see whether a cold instance takes a lower rate. */
        LOWER_RATE;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /** How an instance is loaded: with the warming calls, and then at the rate. */
    public record Setup(Purpose purpose, double rate, int warmCalls) {}
}
