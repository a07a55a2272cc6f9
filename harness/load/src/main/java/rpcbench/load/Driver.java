package rpcbench.load;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.core.settings.Keys;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.model.CallTimeline;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.Tick;

/** One way to make load, set up for one trial. Setting up is apart from driving, so that several can start together. */
public interface Driver extends AutoCloseable {
    /**
     * Starts at {@code startNanos} and blocks until the last reply is in.
     *
     * @throws rpcbench.process.control.PeerException if there is no result to report
     */
    Output drive(long startNanos);

    /** The result so far, with its seconds from that index on; null if there is none to give. */
    default @Nullable Output progress(int firstTick) {
        return null;
    }

    /** Blocks until the second with that index has passed; null if the load ends without it. */
    default @Nullable Tick awaitTick(int index) {
        return null;
    }

    /** Makes it count its calls by when they were due. Call it before {@link #drive}. */
    default void keepTimeline(CallTimeline.Spec spec) {}

    /** What it has counted in that way, with the slices from that index on. It may be asked after it is closed. */
    default CallTimeline timeline(int firstSlice) {
        return CallTimeline.EMPTY;
    }

    /** Whether the load ended because it had too little memory. */
    default boolean ranOutOfMemory() {
        return false;
    }

    /** Ends the window early, if it can. */
    default void stop() {}

    /** The same, with a result that says that the user ended it. */
    default void interrupt() {}

    @Override
    default void close() {}

    /** The built-in generator, for a user's own service. */
    static Driver of(LoadSpec spec, PreparedTarget target) {
        return new BuiltinDriver(spec, target);
    }

    /**
     * What one trial left.
     *
     * @param raw what the tool printed or wrote, by the ending of its file name
     */
    record Output(LoadResult result, List<Tick> ticks, Map<String, String> raw) {}

    /**
     * The driver that the spec names.
     *
     * @param scratch a folder that no other driver uses meanwhile
     */
    static Driver of(LoadSpec spec, Path scratch) {
        return switch (spec.settings().get(Keys.DRIVER)) {
            case BUILTIN -> of(spec, PreparedTarget.echo(spec.targets(), spec.settings()));
            case AB -> new AbDriver(spec, new ExternalTools(scratch));
            case WRK -> new WrkDriver(spec, new ExternalTools(scratch));
        };
    }
}
