package rpcbench.client;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import rpcbench.core.settings.Choices;
import rpcbench.wire.Payload;

/** Spreads calls over one client for each provider, in the same way for every protocol. */
final class BalancedClient implements RpcClient {
    private final List<RpcClient> clients;
    private final Choices.Balance balance;
    private final int consumerIndex;
    private final AtomicLong calls = new AtomicLong();

    BalancedClient(List<RpcClient> clients, Choices.Balance balance, int consumerIndex) {
        this.clients = clients;
        this.balance = balance;
        this.consumerIndex = consumerIndex;
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        long pick = switch (balance) {
            case ROUND_ROBIN -> calls.getAndIncrement();
            case RANDOM -> ThreadLocalRandom.current().nextInt(clients.size());
            case STICKY -> consumerIndex;
        };
        return clients.get(Math.floorMod(pick, clients.size())).call(payload);
    }

    @Override
    public void close() {
        clients.forEach(RpcClient::close);
    }
}
