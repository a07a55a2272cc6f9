package rpcbench.client;

import io.netty.channel.EventLoopGroup;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.netty.NettyIo;
import rpcbench.wire.Payload;

/** Many Thrift calls in flight on a few connections. */
final class MultiplexedClient implements RpcClient {
    /** Shared by every client of the process, as Dubbo's are. */
    private static final EventLoopGroup LOOPS =
            NettyIo.loops("thrift-client", Runtime.getRuntime().availableProcessors());

    private final ThriftTarget target;
    private final AtomicReferenceArray<@Nullable MultiplexedConnection> connections;
    private final AtomicInteger sequences = new AtomicInteger();

    MultiplexedClient(ThriftTarget target, int count) {
        this.target = target;
        connections = new AtomicReferenceArray<>(count);
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        int sequence = sequences.incrementAndGet();
        try (Deadline deadline = new Deadline(target.timeout())) {
            return connection(Math.floorMod(sequence, connections.length())).call(sequence, payload, deadline);
        }
    }

    @Override
    public synchronized void close() {
        IntStream.range(0, connections.length())
                .mapToObj(connections::get)
                .filter(Objects::nonNull)
                .forEach(MultiplexedConnection::close);
    }

    /** Callers take the lock only while the connection is down. */
    private MultiplexedConnection connection(int index) {
        MultiplexedConnection current = connections.get(index);
        return current == null || current.isClosed() ? reconnect(index) : current;
    }

    private synchronized MultiplexedConnection reconnect(int index) {
        MultiplexedConnection current = connections.get(index);
        if (current == null || current.isClosed()) {
            current = new MultiplexedConnection(target, LOOPS);
            connections.set(index, current);
        }
        return current;
    }
}
