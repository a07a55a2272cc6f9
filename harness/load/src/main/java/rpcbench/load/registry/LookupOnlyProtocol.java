package rpcbench.load.registry;

import java.util.List;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.common.utils.UrlUtils;
import org.apache.dubbo.rpc.AppResponse;
import org.apache.dubbo.rpc.Exporter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Protocol;
import org.apache.dubbo.rpc.ProtocolServer;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.service.GenericService;

/**
 * Keeps a lookup from connecting to the providers that it finds, since the generator makes its own connections. Dubbo
 * puts this class around each of its protocols. It acts only on generic references, which only a lookup makes.
 */
@Activate(order = Integer.MIN_VALUE)
public final class LookupOnlyProtocol implements Protocol {
    private final Protocol inner;

    /**
     * Stands for a provider in Dubbo's list. A call sends nothing, and returns its {@link Provider.Offer}. The URL of a provider that is registered by
     * application depends on the thread that reads it, so what is needed of it is copied at once.
     */
    record Listed<T>(Class<T> type, URL url, Provider provider) implements Invoker<T> {
        @Override
        public Class<T> getInterface() {
            return type;
        }

        @Override
        public URL getUrl() {
            return url;
        }

        @Override
        public boolean isAvailable() {
            return true;
        }

        @Override
        public Result invoke(Invocation invocation) {
            return new AppResponse(Provider.Offer.of(provider, url, invocation.getMethodName()));
        }

        @Override
        public void destroy() {}

        /** Dubbo hashes invokers on any thread, which the URL does not allow. */
        @Override
        public int hashCode() {
            return provider.hashCode();
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }
    }

    public LookupOnlyProtocol(Protocol inner) {
        this.inner = inner;
    }

    @Override
    public <T> Invoker<T> refer(Class<T> type, URL url) {
        return type == GenericService.class && !UrlUtils.isRegistry(url)
                ? new Listed<>(type, url, Provider.of(url))
                : inner.refer(type, url);
    }

    @Override
    public <T> Exporter<T> export(Invoker<T> invoker) {
        return inner.export(invoker);
    }

    @Override
    public int getDefaultPort() {
        return inner.getDefaultPort();
    }

    @Override
    public List<ProtocolServer> getServers() {
        return inner.getServers();
    }

    @Override
    public void destroy() {
        inner.destroy();
    }
}
