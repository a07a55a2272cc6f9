package rpcbench.report;

import java.util.Map;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** A whole class that holds Thrift connections as a cell's client did. It works with any generated client. */
final class ClientSnippets {
    private static final String CLASS = """
            // Share one among all threads: client.call(protocol -> new YourService.Client(protocol).yourMethod(...))
            final class ThriftClient {
                interface Call<T> { T on(TProtocol protocol) throws TException; }
                private static final int TIMEOUT_MILLIS = %d;
                private final String host;
                private final int port;
                ThriftClient(String host, int port) { this.host = host; this.port = port; }

            %s
            %s}""";

    private static final String CONNECTION = """
            private final class Connection {
                private TTransport transport;
                private long usedNanos;
                <T> T call(Call<T> call) throws TException {
                    // A socket does not show that its server has gone, so one that has been idle is replaced.
                    if (System.nanoTime() - usedNanos > TimeUnit.SECONDS.toNanos(4)) close();
                    try {
                        if (transport == null) {
                            transport = new TFramedTransport(new TSocket(host, port, TIMEOUT_MILLIS));
                            transport.open();
                        }
                        return call.on(new %s(transport));
                    } catch (TException | RuntimeException e) {
                        // After a time-out, the next call would read this one's late reply. Your IDL's exceptions are safe.
                        if (!(e instanceof TBase)) close();
                        throw e;
                    } finally {
                        usedNanos = System.nanoTime();
                    }
                }
            %s    void close() { if (transport != null) transport.close(); transport = null; }
            }
            """;

    private static final String PING = """
            // Any Thrift server answers an unknown method, and runs no handler. A dead connection is dropped.
            boolean ping() {
                try {
                    return call(protocol -> {
                        protocol.writeMessageBegin(new TMessage("ping-connection", TMessageType.CALL, 0));
                        protocol.writeFieldStop();
                        protocol.getTransport().flush();
                        protocol.readMessageBegin();
                        return TApplicationException.readFrom(protocol) != null;
                    });
                } catch (TException dead) {
                    return false;
                }
            }
            """;

    private static final String POOL = """
            private final GenericObjectPool<Connection> pool = new GenericObjectPool<>(new BasePooledObjectFactory<>() {
                @Override public Connection create() { return new Connection(); }
                @Override public PooledObject<Connection> wrap(Connection c) { return new DefaultPooledObject<>(c); }
                @Override public void destroyObject(PooledObject<Connection> c) { c.getObject().close(); }
            %1$s}, config());
            private static GenericObjectPoolConfig<Connection> config() {
                var config = new GenericObjectPoolConfig<Connection>();
                config.setMaxTotal(%2$d);
                config.setMaxIdle(%2$d);
                config.setMaxWait(Duration.ofMillis(%3$d));
            %4$s    return config;
            }
            <T> T %5$s(Call<T> call) throws Exception {
                Connection connection = pool.borrowObject();
                try {%6$s return connection.call(call); } finally { pool.returnObject(connection); }
            }
            """;

    /** The pool keeps connections open only if its evictor runs, and by default that never does. */
    private static final String MIN_IDLE = """
            config.setMinIdle(%d);
            config.setTimeBetweenEvictionRuns(Duration.ofMillis(500));
            config.setNumTestsPerEvictionRun(-1);
            config.setTestWhileIdle(true);
            config.setSoftMinEvictableIdleDuration(Duration.ofSeconds(4));
            """;

    private static final String PER_CALL = """
            <T> T %s(Call<T> call) throws Exception {
                Connection connection = new Connection();
                try { return connection.call(call); } finally { connection.close(); }
            }
            """;

    private static final String LOCKED = """
            private final Connection connection = new Connection();
            private final Semaphore lock = new Semaphore(1, /* fair= */ true);
            <T> T %s(Call<T> call) throws Exception {
                if (!lock.tryAcquire(%d, TimeUnit.MILLISECONDS)) throw new TimeoutException("the connection is busy");
                try { return connection.call(call); } finally { lock.release(); }
            }
            """;

    private static final String THREAD_LOCAL = """
            private final ThreadLocal<Connection> connections = ThreadLocal.withInitial(Connection::new);
            <T> T %s(Call<T> call) throws Exception { return connections.get().call(call); }
            """;

    private static final String RETRIES = """
            // A call that timed out may have run. Do not use this for a method that must not run twice.
            <T> T call(Call<T> call) throws Exception {
                for (int retries = %d; ; retries--) {
                    try { return attempt(call); } catch (TTransportException e) { if (retries == 0) throw e; }
                }
            }
            """;

    private ClientSnippets() {}

    /** By what each is for. None on the direct path, and none for a client that nobody should copy. */
    static Map<String, String> of(Settings cell) {
        if (!cell.viaConsumer() || cell.hasClient(ClientTrait.NOT_THREAD_SAFE)) {
            return Map.of();
        }
        int retries = cell.get(Keys.RETRIES);
        Strategy strategy = strategy(cell, retries == 0 ? "call" : "attempt");
        boolean pings = cell.get(Keys.VALIDATE) || cell.get(Keys.MIN_IDLE) > 0;
        String connection = cell.hasClient(ClientTrait.CONCURRENT_CALLS)
                ? MultiplexedSnippet.connection(cell)
                : CONNECTION.formatted(ServerSnippets.protocol(cell), pings ? PING.indent(4) : "");
        String members = (retries == 0 ? "" : RETRIES.formatted(retries)) + strategy.members();
        return Map.of(
                cell.hasClient(ClientTrait.POOL) ? "commons-pool2" : "the " + cell.text(Keys.CLIENT) + " client",
                "// Do not use it " + strategy.notFor() + ".\n"
                        + CLASS.formatted(cell.get(Keys.TIMEOUT).toMillis(), members.indent(4), connection.indent(4)));
    }

    /** How calls get their connection. */
    private record Strategy(String notFor, String members) {}

    private static Strategy strategy(Settings cell, String method) {
        if (cell.hasClient(ClientTrait.POOL)) {
            return new Strategy(
                    "for more than %d calls at once: further callers wait for a connection, and then fail"
                            .formatted(cell.get(Keys.POOL_SIZE)),
                    pool(cell, method));
        } else if (cell.hasClient(ClientTrait.CONCURRENT_CALLS)) {
            return new Strategy(
                    "with libthrift's own servers and slow calls: they run one call of a connection at a time",
                    MultiplexedSnippet.members(cell, method));
        } else if (cell.hasClient(ClientTrait.CONNECTION_PER_CALL)) {
            return new Strategy(
                    "for hundreds of calls a second over a network: each call holds a local port for a minute",
                    PER_CALL.formatted(method));
        } else if (cell.hasClient(ClientTrait.ONE_CONNECTION)) {
            return new Strategy(
                    "if calls can be slow: it makes one at a time, and all other threads wait",
                    LOCKED.formatted(method, cell.get(Keys.POOL_WAIT).toMillis()));
        }
        return new Strategy(
                "from virtual or short-lived threads: each thread leaves a connection open",
                THREAD_LOCAL.formatted(method));
    }

    private static String pool(Settings cell, String method) {
        int idle = cell.get(Keys.MIN_IDLE);
        return POOL.formatted(
                idle == 0
                        ? ""
                        : "    @Override public boolean validateObject(PooledObject<Connection> c) { return c.getObject().ping(); }\n",
                cell.get(Keys.POOL_SIZE),
                cell.get(Keys.POOL_WAIT).toMillis(),
                idle == 0 ? "" : MIN_IDLE.formatted(idle).indent(4),
                method,
                cell.get(Keys.VALIDATE) ? " connection.ping();" : "");
    }
}
