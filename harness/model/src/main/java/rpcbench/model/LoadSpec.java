package rpcbench.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/**
 * What one driver is to do. It has a window or a number of requests, never both.
 *
 * @param settings the load keys, and the Thrift protocol
 * @param share which of the cell's drivers this is; they split an open loop's rate evenly
 * @param freshSource whether to connect from a loopback address that nothing has used yet
 */
public record LoadSpec(
        Settings settings,
        List<Endpoint> targets,
        Duration leadIn,
        @Nullable Duration window,
        @Nullable Integer requests,
        int share,
        long seed,
        boolean freshSource,
        RequestNumbers numbers) {
    /** For the first load of a run, whose requests are numbered from 0. */
    public LoadSpec(
            Settings settings,
            List<Endpoint> targets,
            Duration leadIn,
            @Nullable Duration window,
            @Nullable Integer requests,
            int share,
            long seed,
            boolean freshSource) {
        this(
                settings,
                targets,
                leadIn,
                window,
                requests,
                share,
                seed,
                freshSource,
                new RequestNumbers(0, share, settings.get(Keys.CONSUMERS)));
    }

    public LoadSpec fromUsualSource() {
        return new LoadSpec(settings, targets, leadIn, window, requests, share, seed, false, numbers);
    }

    /** Tells apart the drivers that run at the same time, of one cell or of its rivals. For a cell alone it is the share. */
    public int slot() {
        return numbers.rival() * numbers.drivers() + share;
    }
}
