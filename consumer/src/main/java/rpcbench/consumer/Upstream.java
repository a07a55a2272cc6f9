package rpcbench.consumer;

import org.jspecify.annotations.Nullable;
import rpcbench.client.CallFailure;
import rpcbench.client.CallMeter;
import rpcbench.client.Clients;
import rpcbench.client.RpcClient;
import rpcbench.wire.FailureKind;
import rpcbench.wire.control.Preparation;
import rpcbench.wire.settings.Keys;

/** The client in use. An agent replaces it between trials, while the JVM stays warm. */
final class Upstream {
    private final Clients clients = new Clients();
    private final PayloadStock payloads = new PayloadStock();
    private volatile @Nullable RpcClient client;

    Upstream() {
        payloads.buildAhead(1 << 10);
        payloads.buildAhead(100 << 10);
    }

    void connect(Preparation preparation, boolean freshSource) {
        disconnect();
        payloads.buildAhead(preparation.settings().get(Keys.PAYLOAD));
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
        String payload = payloads.take(bytes);
        clients.meter().checkedEcho(current, payload);
        // After a failure the payload is not used again, since its reply may still be on its way.
        payloads.giveBack(payload);
    }

    CallMeter meter() {
        return clients.meter();
    }
}
