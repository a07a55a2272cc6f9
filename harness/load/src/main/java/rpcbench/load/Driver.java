package rpcbench.load;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.Tick;
import rpcbench.wire.settings.Keys;

/** One way to make load, set up for one trial. Setting up is apart from driving, so that several can start together. */
public interface Driver extends AutoCloseable {
    /**
     * Starts at {@code startNanos} and blocks until the last reply is in.
     *
     * @throws rpcbench.wire.control.PeerException if there is no result to report
     */
    Output drive(long startNanos);

    @Override
    default void close() {}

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
            case BUILTIN -> new BuiltinDriver(spec);
            case AB -> new AbDriver(spec, new Tools(scratch));
            case WRK -> new WrkDriver(spec, new Tools(scratch));
        };
    }
}
