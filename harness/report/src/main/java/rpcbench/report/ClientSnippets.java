package rpcbench.report;

import java.util.Map;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** How to hold Thrift connections as a cell's client did. */
final class ClientSnippets {
    private static final String DISCARD =
            "// After a time-out or any other TTransportException, close the transport and open a new one.";

    private ClientSnippets() {}

    /** By what each is for. None on the direct path, and none for a client that nobody should copy. */
    static Map<String, String> of(Settings cell) {
        if (!cell.viaConsumer() || cell.hasClient(ClientTrait.NOT_THREAD_SAFE)) {
            return Map.of();
        }
        return cell.hasClient(ClientTrait.POOL)
                ? Map.of("commons-pool2", pool(cell))
                : Map.of("the " + cell.text(Keys.CLIENT) + " client", withoutPool(cell));
    }

    /** The pool keeps connections open only if its evictor runs, and by default that never does. */
    private static String pool(Settings cell) {
        String idle = cell.get(Keys.MIN_IDLE) == 0 ? "" : """
                config.setMinIdle(%d);
                config.setTimeBetweenEvictionRuns(Duration.ofMillis(500));
                config.setNumTestsPerEvictionRun(-1);
                config.setTestWhileIdle(true);
                config.setSoftMinEvictableIdleDuration(Duration.ofSeconds(4));
                """.formatted(cell.get(Keys.MIN_IDLE));
        return """
                var config = new GenericObjectPoolConfig<TTransport>();
                config.setMaxTotal(%1$d);
                config.setMaxIdle(%1$d);
                %2$sconfig.setMaxWait(Duration.ofMillis(%3$d));
                config.setTestOnBorrow(%4$s);
                // In the pool's factory: new TSocket(host, port, %5$d)""".formatted(
                        cell.get(Keys.POOL_SIZE),
                        idle,
                        cell.get(Keys.POOL_WAIT).toMillis(),
                        cell.get(Keys.VALIDATE),
                        cell.get(Keys.TIMEOUT).toMillis());
    }

    private static String withoutPool(Settings cell) {
        String transport = "new TFramedTransport(new TSocket(host, port, %d))"
                .formatted(cell.get(Keys.TIMEOUT).toMillis());
        if (cell.hasClient(ClientTrait.CONCURRENT_CALLS)) {
            return """
                    // libthrift has no such client: copy MultiplexedClient and MultiplexedConnection from rpcbench.client.
                    // They match replies to calls by sequence id. Connections to each provider: %d.""".formatted(cell.get(Keys.CONNECTIONS));
        } else if (cell.hasClient(ClientTrait.CONNECTION_PER_CALL)) {
            return """
                    try (var transport = %s) {
                        transport.open();
                        // Make one call, with a new client on this transport.
                    }""".formatted(transport);
        } else if (cell.hasClient(ClientTrait.ONE_CONNECTION)) {
            return """
                    var transport = %s;
                    transport.open();
                    synchronized (transport) {
                        // Make each call here, with the one client on this transport.
                    }
                    %s""".formatted(transport, DISCARD);
        }
        return """
                var transports = new ThreadLocal<TTransport>();
                // Before each call:
                if (transports.get() == null || !transports.get().isOpen()) {
                    transports.set(%s);
                    transports.get().open();
                }
                %s""".formatted(transport, DISCARD);
    }
}
