package rpcbench.agent.relay;

import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import rpcbench.core.Endpoint;
import rpcbench.model.DependencyTraffic;
import rpcbench.netty.NettyIo;

/** A relay in front of one of a service's dependencies, which slows its replies and counts them. Thread-safe. */
public final class DependencyRelay implements AutoCloseable {
    private final EventLoopGroup loops = NettyIo.loops("dependency", 1);
    private final AtomicLong replies = new AtomicLong();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger mostOpen = new AtomicInteger();
    private final Relay relay;

    public DependencyRelay(InetSocketAddress dependency) {
        relay = new Relay(
                loops,
                new InetSocketAddress(Endpoint.addressesOf(Endpoint.LOOPBACK).get(0), 0),
                dependency,
                this::count);
    }

    /** On loopback. */
    public int port() {
        return relay.port();
    }

    /** Returns what has passed since the delay was last set. */
    public DependencyTraffic setDelay(Duration delay) {
        relay.setReplyDelay(delay);
        return new DependencyTraffic(replies.getAndSet(0), mostOpen.getAndSet(open.get()));
    }

    @Override
    public void close() {
        relay.close();
        var unused = loops.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }

    private ConnectionListener count() {
        mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
        return new ConnectionListener() {
            private boolean asked;

            @Override
            public void fromClient(ByteBuf bytes) {
                asked = true;
            }

            @Override
            public void fromServer(ByteBuf bytes) {
                replies.addAndGet(asked ? 1 : 0);
                asked = false;
            }

            @Override
            public void closed() {
                open.decrementAndGet();
            }
        };
    }
}
