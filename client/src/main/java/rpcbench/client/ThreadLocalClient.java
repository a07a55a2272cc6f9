package rpcbench.client;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import rpcbench.wire.Payload;

/** A connection for each calling thread. A map holds them, since a ThreadLocal could not close them all. */
final class ThreadLocalClient implements RpcClient {
    private final ThriftTarget target;
    private final Map<Thread, ReconnectingThriftConnection> connections = new ConcurrentHashMap<>();

    ThreadLocalClient(ThriftTarget target) {
        this.target = target;
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        ReconnectingThriftConnection connection = connections.get(Thread.currentThread());
        if (connection == null) {
            closeConnectionsOf(thread -> !thread.isAlive());
            connection = new ReconnectingThriftConnection(target);
            connections.put(Thread.currentThread(), connection);
        }
        return connection.call(payload);
    }

    @Override
    public void close() {
        closeConnectionsOf(thread -> true);
    }

    private void closeConnectionsOf(Predicate<Thread> owners) {
        connections.forEach((owner, connection) -> {
            if (owners.test(owner) && connections.remove(owner, connection)) {
                connection.close();
            }
        });
    }
}
