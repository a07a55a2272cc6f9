package rpcbench.model;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.control.Census;

/**
 * What only some kinds of trial record.
 *
 * @param step of a capacity search
 * @param held the idle connections, at the end of the window
 * @param cutShort whether the trial was rebuilt from its journal, and so covers only part of its window
 */
public record Extras(
        CapacityGoal.@Nullable Step step,
        @Nullable Restart restart,
        @Nullable IdleConnectionCounts held,
        List<Footprint> footprints,
        boolean cutShort) {
    public static final Extras NONE = new Extras(null, null, null, List.of(), false);

    /** When the provider was killed, and when its successor took connections, from the start of the window. */
    public record Restart(double killedSeconds, double readySeconds) {}

    /** One JVM before and after it was given its idle connections, or before and after a soak. */
    public record Footprint(String process, Census before, Census after) {}
}
