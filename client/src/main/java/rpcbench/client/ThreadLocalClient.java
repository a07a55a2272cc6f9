package rpcbench.client;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import rpcbench.wire.transport.Payload;

/** A connection for each calling thread. A map holds them, since a ThreadLocal could not close them all. */
final class ThreadLocalClient implements Strategy {
    private final ThriftTarget target;
    private final Map<Thread, ReconnectingThriftConnection> lines = new ConcurrentHashMap<>();

    ThreadLocalClient(ThriftTarget target) {
        this.target = target;
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        ReconnectingThriftConnection line = lines.get(Thread.currentThread());
        if (line == null) {
            closeLinesOf(thread -> !thread.isAlive());
            line = new ReconnectingThriftConnection(target);
            lines.put(Thread.currentThread(), line);
        }
        return line.call(payload);
    }

    @Override
    public void close() {
        closeLinesOf(thread -> true);
    }

    private void closeLinesOf(Predicate<Thread> owners) {
        lines.forEach((owner, line) -> {
            if (owners.test(owner) && lines.remove(owner, line)) {
                line.close();
            }
        });
    }
}
