package rpcbench.client;

import java.time.Duration;
import java.util.NoSuchElementException;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.process.control.PeerException;
import rpcbench.wire.Payload;

/**
 * A commons-pool2 pool. Its objects open their socket under the call's deadline, and close a failed one
 * themselves. The pool could do neither well: its wait does not limit connecting, and it reconnects on the caller's thread.
 */
final class PooledClient implements RpcClient {
    private final GenericObjectPool<ReconnectingThriftConnection> pool;
    private final CallMeter meter;
    private final boolean validate;

    PooledClient(ThriftTarget target, Settings settings) {
        GenericObjectPoolConfig<ReconnectingThriftConnection> config = new GenericObjectPoolConfig<>();
        int size = settings.get(Keys.POOL_SIZE);
        if (!settings.isLeftToLibrary(Keys.POOL_SIZE)) {
            config.setMaxTotal(size);
            // With fewer idle than total, the pool closes and reopens connections all the time.
            config.setMaxIdle(size);
        }
        config.setMaxWait(settings.get(Keys.POOL_WAIT));
        config.setJmxEnabled(false);
        if (settings.get(Keys.MIN_IDLE) > 0) {
            config.setMinIdle(settings.get(Keys.MIN_IDLE));
            config.setTestWhileIdle(true);
            config.setNumTestsPerEvictionRun(-1);
            config.setTimeBetweenEvictionRuns(Duration.ofMillis(500));
            config.setSoftMinEvictableIdleDuration(ReconnectingThriftConnection.MAX_IDLE);
        }
        pool = new GenericObjectPool<>(new ConnectionFactory(target), config);
        if (pool.getMaxTotal() != size) {
            pool.close();
            throw new PeerException(
                    "the library's default for pool-size is %d, not %d as expected; set pool-size in the plan"
                            .formatted(pool.getMaxTotal(), size));
        }
        meter = target.meter();
        validate = settings.get(Keys.VALIDATE);
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        ReconnectingThriftConnection connection = borrow();
        try {
            return validate ? connection.validatedCall(payload) : connection.call(payload);
        } finally {
            pool.returnObject(connection);
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    private ReconnectingThriftConnection borrow() throws CallFailure {
        long start = System.nanoTime();
        try {
            return pool.borrowObject();
        } catch (NoSuchElementException e) {
            throw CallFailure.after(FailureKind.POOL_WAIT, pool.getMaxWaitDuration());
        } catch (Exception e) {
            throw new CallFailure(FailureKind.POOL_WAIT, e);
        } finally {
            meter.waitedSince(start);
        }
    }

    private static final class ConnectionFactory extends BasePooledObjectFactory<ReconnectingThriftConnection> {
        private final ThriftTarget target;

        ConnectionFactory(ThriftTarget target) {
            this.target = target;
        }

        @Override
        public ReconnectingThriftConnection create() {
            return new ReconnectingThriftConnection(target);
        }

        @Override
        public PooledObject<ReconnectingThriftConnection> wrap(ReconnectingThriftConnection connection) {
            return new DefaultPooledObject<>(connection);
        }

        @Override
        public boolean validateObject(PooledObject<ReconnectingThriftConnection> idle) {
            idle.getObject().keepReady();
            return true;
        }

        @Override
        public void destroyObject(PooledObject<ReconnectingThriftConnection> pooled) {
            pooled.getObject().close();
        }
    }
}
