package rpcbench.provider.netty;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import org.jspecify.annotations.Nullable;

/**
 * Configures and starts a {@link NettyThriftServer}. With no setting changed, it listens on loopback, runs handlers on 200 workers,
 * lets 1,000 calls wait, and answers further calls with a {@code TApplicationException} whose message starts with "rejected: ".
 */
public final class NettyThriftServerBuilder {
    private static final int PLATFORM_WORKERS = 200;
    private static final int VIRTUAL_WORKERS = 10_000;

    private enum Threads {
        PLATFORM,
        VIRTUAL,
        EVENT_LOOPS,
        GIVEN
    }

    private final TProcessor processor;
    private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 9090);
    private TProtocolFactory protocols = new TBinaryProtocol.Factory();
    private int eventLoops = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    private Threads threads = Threads.PLATFORM;
    private @Nullable Executor executor;
    private @Nullable Integer workers;
    private int queue = 1_000;
    private @Nullable Duration maxQueueWait;
    private boolean inOrder = true;
    private int backlog = 1024;
    private int maxFrameBytes = TConfiguration.DEFAULT_MAX_FRAME_SIZE;
    private long maxUnfinishedBytes = Runtime.getRuntime().maxMemory() / 4;

    NettyThriftServerBuilder(TProcessor processor) {
        this.processor = Objects.requireNonNull(processor, "processor");
    }

    /** Where to listen. Default: loopback, port 9090. Port 0 takes a free one. */
    public NettyThriftServerBuilder address(InetSocketAddress address) {
        this.address = Objects.requireNonNull(address, "address");
        return this;
    }

    /** Default: Thrift's binary protocol. The transport is always framed. */
    public NettyThriftServerBuilder protocol(TProtocolFactory protocols) {
        this.protocols = Objects.requireNonNull(protocols, "protocol");
        return this;
    }

    /** The threads that read the sockets. Default: one for every two cores. */
    public NettyThriftServerBuilder eventLoops(int count) {
        eventLoops = atLeast(1, count, "eventLoops");
        return this;
    }

    /** The most handlers that run at once. Default: 200, or 10,000 on virtual threads. */
    public NettyThriftServerBuilder workers(int count) {
        workers = atLeast(1, count, "workers");
        return this;
    }

    /** The most calls that wait for a worker. Further calls are rejected. Default: 1,000. */
    public NettyThriftServerBuilder queue(int calls) {
        queue = atLeast(0, calls, "queue");
        return this;
    }

    /** Rejects a call that has waited this long for a worker. Default: no limit. */
    public NettyThriftServerBuilder maxQueueWait(Duration limit) {
        if (limit.isNegative() || limit.isZero()) {
            throw new IllegalArgumentException("maxQueueWait is " + limit + ", and must be more than zero");
        }
        maxQueueWait = limit;
        return this;
    }

    /** Runs each call on a new virtual thread. It needs Java 21. */
    public NettyThriftServerBuilder virtualThreads() {
        threads = Threads.VIRTUAL;
        return this;
    }

    /** Runs handlers on the event loops, with no workers. One handler that blocks then stops every connection of its loop. */
    public NettyThriftServerBuilder handlersNeverBlock() {
        threads = Threads.EVENT_LOOPS;
        return this;
    }

    /** Runs handlers on your executor, whose limits replace {@link #workers} and {@link #queue}. It is yours to stop. */
    public NettyThriftServerBuilder executor(Executor executor) {
        this.executor = Objects.requireNonNull(executor, "executor");
        threads = Threads.GIVEN;
        return this;
    }

    /** False answers one connection's calls as they finish, for clients that match replies by sequence id. Default: true. */
    public NettyThriftServerBuilder repliesInOrder(boolean inOrder) {
        this.inOrder = inOrder;
        return this;
    }

    /** The connections that may wait to be accepted. Default: 1,024. */
    public NettyThriftServerBuilder backlog(int connections) {
        backlog = atLeast(1, connections, "backlog");
        return this;
    }

    /** A larger request closes its connection. Default: libthrift's 16,384,000. */
    public NettyThriftServerBuilder maxFrameBytes(int bytes) {
        maxFrameBytes = atLeast(1, bytes, "maxFrameBytes");
        return this;
    }

    /** The memory for all half-received frames, off the heap. Default: a quarter of the heap's size. */
    public NettyThriftServerBuilder maxUnfinishedBytes(long bytes) {
        maxUnfinishedBytes = bytes;
        return this;
    }

    /**
     * Returns once the port accepts connections. The server keeps the JVM running until it is stopped.
     *
     * @throws java.io.UncheckedIOException if it cannot listen
     */
    public NettyThriftServer start() {
        Workers pool = switch (threads) {
            case PLATFORM ->
                Workers.platform(Objects.requireNonNullElse(workers, PLATFORM_WORKERS), queue, maxQueueWait);
            case VIRTUAL -> Workers.virtual(Objects.requireNonNullElse(workers, VIRTUAL_WORKERS), queue, maxQueueWait);
            case GIVEN -> Workers.of(Objects.requireNonNull(executor), maxQueueWait);
            case EVENT_LOOPS -> null;
        };
        NettyThriftServer.Options options = new NettyThriftServer.Options(
                protocols, eventLoops, null, inOrder, backlog, maxFrameBytes, maxUnfinishedBytes);
        return new NettyThriftServer(processor, address, options, pool, false);
    }

    private static int atLeast(int least, int value, String name) {
        if (value < least) {
            throw new IllegalArgumentException(name + " is " + value + ", and must be at least " + least);
        }
        return value;
    }
}
