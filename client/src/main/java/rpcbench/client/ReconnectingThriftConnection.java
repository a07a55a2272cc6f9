package rpcbench.client;

import java.time.Duration;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.wire.Payload;
import rpcbench.wire.ThriftWire;

/**
 * At most one connection, opened when a call needs it and dropped when a call fails on it. It serves one thread at a
 * time: handing it to several, with no lock, is the {@code shared-unsafe} client.
 */
final class ReconnectingThriftConnection implements RpcClient {
    /**
     * A socket does not show that its peer has gone. So one that has been idle this long is replaced before the next call,
     * and no call fails later than this after a provider has restarted.
     */
    static final Duration MAX_IDLE = Duration.ofSeconds(4);

    private final ThriftTarget target;
    private volatile @Nullable ThriftConnection connection;
    private volatile long lastUsedNanos;

    ReconnectingThriftConnection(ThriftTarget target) {
        this.target = target;
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        return run(open -> open.echo(payload), new Deadline(target.timeout()));
    }

    /** Pings first, and replaces a connection that turns out to be dead. Both steps share one deadline. */
    Object validatedCall(Payload payload) throws CallFailure {
        Deadline deadline = new Deadline(target.timeout());
        if (connection != null && !ping(deadline) && deadline.hasPassed()) {
            throw CallFailure.after(FailureKind.TIMEOUT, target.timeout());
        }
        return run(open -> open.echo(payload), deadline);
    }

    /** Connects if need be, and keeps the connection from going stale. */
    void keepReady() {
        if (connection == null || System.nanoTime() - lastUsedNanos > MAX_IDLE.toNanos() / 2) {
            ping(new Deadline(target.timeout()));
        }
    }

    @Override
    public void close() {
        drop(connection);
    }

    private boolean ping(Deadline deadline) {
        try {
            run(
                    open -> {
                        open.ping();
                        return "";
                    },
                    deadline);
            return true;
        } catch (CallFailure dead) {
            return false;
        }
    }

    private Object run(Exchange exchange, Deadline deadline) throws CallFailure {
        ThriftConnection used = null;
        try (deadline) {
            used = connect(deadline);
            deadline.onExpiry(used::close);
            Object reply = exchange.on(used);
            deadline.close();
            if (!deadline.hasPassed()) {
                lastUsedNanos = System.nanoTime();
                return reply;
            }
        } catch (TException | RuntimeException e) {
            if (!deadline.hasPassed()) {
                drop(used);
                throw new CallFailure(ThriftWire.kindOf(e), e);
            }
        }
        // The next call on this connection would read the late reply.
        drop(used);
        throw CallFailure.after(FailureKind.TIMEOUT, target.timeout());
    }

    private ThriftConnection connect(Deadline deadline) throws CallFailure {
        ThriftConnection current = connection;
        if (current != null && System.nanoTime() - lastUsedNanos < MAX_IDLE.toNanos()) {
            return current;
        }
        drop(current);
        return keepFirst(new ThriftConnection(target, deadline));
    }

    /** Threads that share this object can connect at the same moment. The first connection is kept, and the others closed. */
    private synchronized ThriftConnection keepFirst(ThriftConnection opened) {
        ThriftConnection other = connection;
        if (other != null) {
            opened.close();
            return other;
        }
        lastUsedNanos = System.nanoTime();
        connection = opened;
        return opened;
    }

    private synchronized void drop(@Nullable ThriftConnection failed) {
        if (failed != null) {
            failed.close();
            if (failed.equals(connection)) {
                connection = null;
            }
        }
    }

    private interface Exchange {
        Object on(ThriftConnection connection) throws TException;
    }
}
