package rpcbench.consumer;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.client.CallFailure;
import rpcbench.client.CallMeter;
import rpcbench.client.Clients;
import rpcbench.client.RpcClient;
import rpcbench.wire.FailureKind;
import rpcbench.wire.control.Preparation;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.transport.Payload;

/** The client in use. An agent replaces it between trials, while the JVM stays warm. */
final class Upstream {
    private final Clients clients = new Clients();
    private final Map<Choices.Shape, PayloadPool> stocks = new EnumMap<>(Choices.Shape.class);
    private volatile PayloadPool payloads = stock(Choices.Shape.STRING);
    private volatile @Nullable RpcClient client;

    void connect(Preparation preparation, boolean freshSource) {
        disconnect();
        PayloadPool next = stock(preparation.settings().get(Keys.SHAPE));
        IntStream.of(1 << 10, 100 << 10, preparation.settings().get(Keys.PAYLOAD))
                .forEach(next::buildAhead);
        payloads = next;
        client = clients.open(preparation.settings(), preparation.providers(), preparation.index(), freshSource);
    }

    void disconnect() {
        RpcClient last = client;
        client = null;
        if (last != null) {
            last.close();
        }
    }

    /** Returns only after a correct echo. */
    void echo(int bytes) throws CallFailure {
        RpcClient current = client;
        if (current == null) {
            throw new CallFailure(FailureKind.REFUSED, "this consumer has no provider now");
        }
        PayloadPool stock = payloads;
        Payload payload = stock.take(bytes);
        clients.meter().checkedEcho(current, payload);
        // After a failure the payload is not used again, since its reply may still be on its way.
        stock.giveBack(bytes, payload);
    }

    CallMeter meter() {
        return clients.meter();
    }

    private PayloadPool stock(Choices.Shape shape) {
        return stocks.computeIfAbsent(shape, PayloadPool::new);
    }
}
