package rpcbench.client;

import io.netty.channel.EventLoopGroup;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import rpcbench.wire.transport.NettyIo;
import rpcbench.wire.transport.Payload;

/** Many Thrift calls in flight on a few connections. */
final class MultiplexedClient implements PayloadClient {
    /** Shared by every client of the process, as Dubbo's are. */
    private static final EventLoopGroup LOOPS =
            NettyIo.loops("thrift-client", Runtime.getRuntime().availableProcessors());

    private final ThriftTarget target;
    private final MultiplexedConnection[] connections;
    private final AtomicInteger sequences = new AtomicInteger();

    MultiplexedClient(ThriftTarget target, int count) {
        this.target = target;
        connections = new MultiplexedConnection[count];
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        long deadlineNanos = System.nanoTime() + target.timeout().toNanos();
        int sequence = sequences.incrementAndGet();
        return connection(Math.floorMod(sequence, connections.length)).call(sequence, payload, deadlineNanos);
    }

    @Override
    public synchronized void close() {
        Arrays.stream(connections).filter(Objects::nonNull).forEach(MultiplexedConnection::close);
    }

    private synchronized MultiplexedConnection connection(int index) {
        if (connections[index] == null || connections[index].isClosed()) {
            connections[index] = new MultiplexedConnection(target, LOOPS);
        }
        return connections[index];
    }
}
