package rpcbench.client;

import java.util.List;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.SourceAddresses;
import rpcbench.core.Words;
import rpcbench.core.settings.ClientKind;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.Settings;

/** Makes the clients of one process, which share its meter and its Dubbo application. */
public final class Clients implements AutoCloseable {
    private final CallMeter meter = new CallMeter();
    private final DubboRuntime dubbo = new DubboRuntime(meter);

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
        if (!providers.stream().allMatch(provider -> provider.scheme().hasEcho())) {
            throw new BadInputException("a provider's URL starts with thrift://, dubbo:// or tri://");
        }
        boolean anyThrift = providers.stream().anyMatch(Clients::isThrift);
        if (!anyThrift
                && providers.size() > 1
                && forDubbo(settings, providers.get(0)).get(Keys.DUBBO_BALANCE).isPresent()) {
            return openDubbo(settings, providers);
        }
        SourceAddresses sources =
                new SourceAddresses(freshSource, settings.get(Keys.SOURCE_PORTS).orElse(0));
        List<RpcClient> each = providers.stream()
                .map(provider -> isThrift(provider)
                        ? openThrift(settings, provider, sources)
                        : openDubbo(settings, List.of(provider)))
                .toList();
        RpcClient all =
                each.size() == 1 ? each.get(0) : new BalancedClient(each, settings.get(Keys.BALANCE), consumerIndex);
        int retries = settings.get(Keys.RETRIES);
        if (retries == 0 || !anyThrift) {
            return all;
        } else if (!providers.stream().allMatch(Clients::isThrift)) {
            all.close();
            throw new BadInputException("retries needs providers that are all Thrift, or all Dubbo and Triple");
        }
        return new RetryingClient(all, retries, meter);
    }

    @Override
    public void close() {
        dubbo.close();
    }

    private RpcClient openDubbo(Settings settings, List<Endpoint> providers) {
        ClientKind kind = settings.get(Keys.CLIENT);
        if (settings.has(Keys.CLIENT) && kind != ClientKind.OF_DUBBO) {
            throw new BadInputException("client %s is for Thrift; Dubbo and Triple take only %s"
                    .formatted(Words.of(kind), Words.of(ClientKind.OF_DUBBO)));
        }
        return new DubboClient(dubbo.module(), providers, forDubbo(settings, providers.get(0)));
    }

    private RpcClient openThrift(Settings settings, Endpoint provider, SourceAddresses sources) {
        ThriftTarget target = new ThriftTarget(
                provider.resolve().get(0), settings.get(Keys.PROTOCOL), settings.get(Keys.TIMEOUT), sources, meter);
        return switch (settings.get(Keys.CLIENT)) {
            case PER_CALL -> new PerCallClient(target);
            case POOLED -> new PooledClient(target, settings);
            case THREAD_LOCAL -> new ThreadLocalClient(target);
            case SHARED_LOCKED -> new SharedLockedClient(target, settings.get(Keys.POOL_WAIT));
            case SHARED_UNSAFE -> new ReconnectingThriftConnection(target);
            case MULTIPLEXED -> new MultiplexedClient(target, settings.get(Keys.CONNECTIONS));
        };
    }

    /** A consumer that was started by hand is not told the server model, which decides the library's defaults. */
    private static Settings forDubbo(Settings settings, Endpoint provider) {
        return settings.with(Keys.SERVER, ServerKind.speaking(provider.scheme()));
    }

    private static boolean isThrift(Endpoint provider) {
        return provider.scheme() == Endpoint.Scheme.THRIFT;
    }
}
