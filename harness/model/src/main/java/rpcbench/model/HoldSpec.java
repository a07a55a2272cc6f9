package rpcbench.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Settings;

/**
 * The idle connections that one host is to keep.
 *
 * @param targets empty for a cell whose target names its own address
 * @param ramp the time over which to open them
 * @param greets whether each makes one request, which proves that the server serves it
 * @param heartbeat how often each repeats that request
 * @param sources local addresses to take in turn
 */
public record HoldSpec(
        Settings settings,
        List<Endpoint> targets,
        int share,
        int connections,
        Duration ramp,
        boolean greets,
        @Nullable Duration heartbeat,
        List<String> sources) {}
