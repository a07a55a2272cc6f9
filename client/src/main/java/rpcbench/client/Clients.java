package rpcbench.client;

import java.util.List;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Endpoint;
import rpcbench.wire.SourceAddresses;
import rpcbench.wire.Words;
import rpcbench.wire.settings.ClientKind;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** Makes the clients of one process, which share its meter and its Dubbo application. */
public final class Clients implements AutoCloseable {
    private final CallMeter meter = new CallMeter();
    private final DubboRuntime dubbo = new DubboRuntime();

    public CallMeter meter() {
        return meter;
    }

    /**
     * A client for all the providers, which need not be up yet.
     *
     * @param consumerIndex which consumer this is, which decides the provider that it sticks to
     * @param freshSource whether to connect from a loopback address that nothing has used yet
     */
    public RpcClient open(Settings settings, List<Endpoint> providers, int consumerIndex, boolean freshSource) {
        SourceAddresses sources =
                new SourceAddresses(freshSource, settings.get(Keys.SOURCE_PORTS).orElse(0));
        List<RpcClient> each = providers.stream()
                .map(provider -> open(settings, provider, sources))
                .toList();
        return each.size() == 1 ? each.get(0) : new BalancedClient(each, settings.get(Keys.BALANCE), consumerIndex);
    }

    @Override
    public void close() {
        dubbo.close();
    }

    private RpcClient open(Settings settings, Endpoint provider, SourceAddresses sources) {
        ClientKind kind = settings.get(Keys.CLIENT);
        if (!provider.scheme().hasEcho()) {
            throw new BadInputException("a provider's URL starts with thrift://, dubbo:// or tri://");
        }
        if (provider.scheme() != Endpoint.Scheme.THRIFT) {
            if (settings.has(Keys.CLIENT) && kind != ClientKind.OF_DUBBO) {
                throw new BadInputException(
                        "client " + Words.of(kind) + " is for Thrift; Dubbo and Triple take only multiplexed");
            }
            return new DubboClient(dubbo.module(), provider, settings);
        }
        ThriftTarget target = new ThriftTarget(
                provider.resolve().get(0), settings.get(Keys.PROTOCOL), settings.get(Keys.TIMEOUT), sources, meter);
        return switch (kind) {
            case PER_CALL -> new PerCallClient(target);
            case POOLED -> new PooledClient(target, settings);
            case THREAD_LOCAL -> new ThreadLocalClient(target);
            case SHARED_LOCKED -> new SharedLockedClient(target, settings.get(Keys.POOL_WAIT));
            case SHARED_UNSAFE -> new ReconnectingThriftConnection(target);
            case MULTIPLEXED -> new MultiplexedClient(target, settings.get(Keys.CONNECTIONS));
        };
    }
}
