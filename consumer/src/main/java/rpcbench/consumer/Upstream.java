package rpcbench.consumer;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.client.CallFailure;
import rpcbench.client.CallMeter;
import rpcbench.client.Clients;
import rpcbench.client.RpcClient;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.process.control.Preparation;
import rpcbench.wire.Payload;

/**
 * The client in use, or a client for each rival while several take short turns. An agent replaces them between trials,
 * while the JVM stays warm.
 */
final class Upstream {
    private final Clients clients = new Clients();
    private final Map<Choices.Shape, PayloadPool> pools = new EnumMap<>(Choices.Shape.class);
    private volatile @Nullable Route only;

    /** By the query of the rival's URL, so that a request parses nothing. */
    private volatile Map<String, Route> rivals = Map.of();

    private record Route(RpcClient client, PayloadPool payloads) {}

    synchronized void connect(Preparation preparation, boolean freshSource) {
        disconnect();
        only = open(preparation, freshSource);
    }

    synchronized void connectRivals(Map<Integer, Preparation> byRival) {
        disconnect();
        Map<String, Route> opened = new HashMap<>();
        try {
            byRival.forEach((rival, preparation) -> opened.put(Endpoint.rivalQuery(rival), open(preparation, true)));
        } finally {
            // After a failure too, so that the next disconnect closes those that did open.
            rivals = opened;
        }
    }

    synchronized void disconnect() {
        Route last = only;
        Map<String, Route> lastRivals = rivals;
        only = null;
        rivals = Map.of();
        if (last != null) {
            last.client().close();
        }
        lastRivals.values().forEach(route -> route.client().close());
    }

    /**
     * Returns only after a correct echo.
     *
     * @param query of the request's URL; it matters only while there are rivals
     */
    void echo(int bytes, @Nullable String query) throws CallFailure {
        Route route = only;
        if (route == null && query != null) {
            route = rivals.get(query);
        }
        if (route == null) {
            throw new CallFailure(FailureKind.REFUSED, "this consumer has no provider now");
        }
        Payload payload = route.payloads().take(bytes);
        clients.meter().checkedEcho(route.client(), payload);
        // After a failure the payload is not used again, since its reply may still be on its way.
        route.payloads().giveBack(bytes, payload);
    }

    CallMeter meter() {
        return clients.meter();
    }

    private Route open(Preparation preparation, boolean freshSource) {
        PayloadPool payloads = pools.computeIfAbsent(preparation.settings().get(Keys.SHAPE), PayloadPool::new);
        IntStream.of(1 << 10, 100 << 10, preparation.settings().get(Keys.PAYLOAD))
                .forEach(payloads::buildAhead);
        return new Route(
                clients.open(preparation.settings(), preparation.providers(), preparation.index(), freshSource),
                payloads);
    }
}
