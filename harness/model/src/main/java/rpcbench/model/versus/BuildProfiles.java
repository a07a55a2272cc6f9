package rpcbench.model.versus;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Extras;
import rpcbench.model.Run;
import rpcbench.model.watch.SampledStack;

/**
 * The profiles of both builds, taken after the gate has found a regression.
 *
 * @param failure why there are none
 */
public record BuildProfiles(
        List<Window> old, List<Window> next, @Nullable String failure) {
    public static final Extras.Field<BuildProfiles> FIELD = new Extras.Field<>("profiles", BuildProfiles.class);

    /** One build under its usual load. */
    public record Window(long calls, double seconds, double meanLatencyMicros, List<SampledStack> stacks) {}

    public static BuildProfiles failed(String reason) {
        return new BuildProfiles(List.of(), List.of(), reason);
    }

    public static Optional<BuildProfiles> of(Run run) {
        return run.checkTrials().stream()
                .flatMap(trial -> trial.extras().get(FIELD).stream())
                .findFirst();
    }
}
