package rpcbench.client;

import java.time.Duration;
import java.util.NoSuchElementException;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import rpcbench.wire.FailureKind;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;
import rpcbench.wire.transport.Payload;

/**
 * A commons-pool2 pool. It holds lines, which connect under the call's deadline and drop a failed connection
 * themselves: the pool's own wait does not bound connecting, and its invalidation reconnects on the caller's thread.
 */
final class PooledClient implements Strategy {
    private final GenericObjectPool<ReconnectingThriftConnection> pool;
    private final CallMeter meter;
    private final boolean validate;

    PooledClient(ThriftTarget target, Settings settings) {
        GenericObjectPoolConfig<ReconnectingThriftConnection> config = new GenericObjectPoolConfig<>();
        config.setMaxTotal(settings.get(Keys.POOL_SIZE));
        // With fewer idle than total, the pool closes and reopens connections all the time.
        config.setMaxIdle(settings.get(Keys.POOL_SIZE));
        config.setMaxWait(settings.get(Keys.POOL_WAIT));
        config.setJmxEnabled(false);
        if (settings.get(Keys.MIN_IDLE) > 0) {
            config.setMinIdle(settings.get(Keys.MIN_IDLE));
            config.setTestWhileIdle(true);
            config.setNumTestsPerEvictionRun(-1);
            config.setTimeBetweenEvictionRuns(Duration.ofMillis(500));
            config.setSoftMinEvictableIdleDuration(ReconnectingThriftConnection.MAX_IDLE);
        }
        pool = new GenericObjectPool<>(new Lines(target), config);
        meter = target.meter();
        validate = settings.get(Keys.VALIDATE);
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        ReconnectingThriftConnection line = borrow();
        try {
            return validate ? line.validatedCall(payload) : line.call(payload);
        } finally {
            pool.returnObject(line);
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

    private static final class Lines extends BasePooledObjectFactory<ReconnectingThriftConnection> {
        private final ThriftTarget target;

        Lines(ThriftTarget target) {
            this.target = target;
        }

        @Override
        public ReconnectingThriftConnection create() {
            return new ReconnectingThriftConnection(target);
        }

        @Override
        public PooledObject<ReconnectingThriftConnection> wrap(ReconnectingThriftConnection line) {
            return new DefaultPooledObject<>(line);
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
