package rpcbench.agent.relay;

import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.netty.NettyIo;

/** The relays through which this host's callers reach providers when {@code rtt} is set. They last as long as the agent. */
public final class DelayedRoutes {
    private final Map<Route, Relay> relays = new HashMap<>();
    private @Nullable EventLoopGroup loops;

    private record Route(Endpoint server, Duration roundTrip) {}

    /** The loopback address that leads to the server with that round trip. The same arguments give the same address. */
    public synchronized Endpoint to(Endpoint server, Duration roundTrip) {
        Relay relay = relays.computeIfAbsent(new Route(server, roundTrip), this::open);
        return new Endpoint(server.scheme(), Endpoint.LOOPBACK, relay.port());
    }

    private Relay open(Route route) {
        if (loops == null) {
            loops = NettyIo.loops("relay", Math.max(1, Runtime.getRuntime().availableProcessors() / 4));
        }
        Relay relay = new Relay(
                loops,
                new InetSocketAddress(Endpoint.addressesOf(Endpoint.LOOPBACK).get(0), 0),
                route.server().resolve().get(0),
                () -> ConnectionListener.NONE);
        relay.setRoundTrip(route.roundTrip());
        return relay;
    }
}
