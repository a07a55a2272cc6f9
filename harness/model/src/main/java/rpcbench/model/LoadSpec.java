package rpcbench.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.Endpoint;
import rpcbench.wire.settings.Settings;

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
        boolean freshSource) {}
