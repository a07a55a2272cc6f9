package rpcbench.client;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import rpcbench.core.FailureKind;
import rpcbench.wire.Payload;

/** One connection, and a lock that lets one call use it at a time. */
final class SharedLockedClient implements RpcClient {
    private final ReentrantLock lock = new ReentrantLock();
    private final ReconnectingThriftConnection connection;
    private final CallMeter meter;
    private final Duration maxWait;

    SharedLockedClient(ThriftTarget target, Duration maxWait) {
        this.maxWait = maxWait;
        connection = new ReconnectingThriftConnection(target);
        meter = target.meter();
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        acquire();
        try {
            return connection.call(payload);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        connection.close();
    }

    private void acquire() throws CallFailure {
        long start = System.nanoTime();
        try {
            if (!lock.tryLock(maxWait.toNanos(), TimeUnit.NANOSECONDS)) {
                throw CallFailure.after(FailureKind.POOL_WAIT, maxWait);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CallFailure(FailureKind.POOL_WAIT, e);
        } finally {
            meter.waitedSince(start);
        }
    }
}
