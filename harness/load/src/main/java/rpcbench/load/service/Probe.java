package rpcbench.load.service;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.engine.Generator;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;

/** Makes a single connection to a server, outside any load, to learn something about it. */
final class Probe {
    private Probe() {}

    /** It connects only with its request. A connection that is opened ahead is opened again if the server has closed it. */
    static LoadResult once(Endpoint server, ProtocolAdapter adapter, Duration timeout) {
        try (Generator generator = open(server, adapter, timeout, false)) {
            return generator.run(System.nanoTime(), tick -> {});
        }
    }

    /** Keeps the connection open for a while, and sends nothing. */
    static void listen(Endpoint server, ProtocolAdapter adapter, Duration time) {
        try (Generator generator = open(server, adapter, time, true)) {
            generator.awaitConnections();
            Threads.sleep(time);
        }
    }

    private static Generator open(Endpoint server, ProtocolAdapter adapter, Duration timeout, boolean keepAlive) {
        Settings settings = Settings.DEFAULTS
                .with(Keys.CONCURRENCY, 1)
                .with(Keys.KEEP_ALIVE, keepAlive)
                .with(Keys.DRIVER_TIMEOUT, Optional.of(timeout));
        List<Endpoint> servers = List.of(server);
        return new Generator(
                new LoadSpec(settings, servers, Duration.ZERO, null, 1, 0, 0, false),
                PreparedTarget.plain(servers, endpoint -> adapter));
    }
}
