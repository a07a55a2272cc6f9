package rpcbench.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.model.ModuleModel;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Words;
import rpcbench.core.settings.DubboProperties;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.idl.EchoService;
import rpcbench.wire.DubboSetup;
import rpcbench.wire.Payload;

/**
 * Dubbo's own client, for {@code dubbo://} and {@code tri://}. Dubbo looks for a restarted provider only once a minute,
 * so a reference that has lost its connection is replaced.
 */
final class DubboClient implements RpcClient {
    private static final long CHECK_EVERY_NANOS = Duration.ofSeconds(1).toNanos();

    private final ModuleModel module;
    private final String url;
    private final Settings settings;
    private final ReentrantLock checking = new ReentrantLock();
    private volatile Reference reference;
    private volatile long checkedNanos = System.nanoTime();

    /** With several providers, Dubbo's own load balancer picks one for each attempt. */
    DubboClient(ModuleModel module, List<Endpoint> providers, Settings settings) {
        this.module = module;
        this.settings = settings;
        url = providers.stream()
                .map(provider -> "%s://%s:%d"
                        .formatted(
                                Words.of(provider.scheme()),
                                DubboSetup.host(provider.resolve().get(0).getAddress()),
                                provider.port()))
                .collect(Collectors.joining(";"));
        reference = refer();
    }

    @Override
    public Object call(Payload payload) throws CallFailure {
        try {
            if (System.nanoTime() - checkedNanos > CHECK_EVERY_NANOS) {
                replaceIfDisconnected();
            }
            return payload.sendTo(reference.service());
        } catch (RuntimeException e) {
            throw new CallFailure(kindOf(e), e);
        }
    }

    @Override
    public void close() {
        reference.config().destroy();
    }

    // Only the deprecated getInvoker() shows whether a reference is connected.
    @SuppressWarnings("deprecation")
    private void replaceIfDisconnected() {
        if (!checking.tryLock()) {
            return;
        }
        try {
            Reference last = reference;
            if (!last.config().getInvoker().isAvailable()) {
                // Destroyed first, because Triple would otherwise share the dead connection with the new reference.
                last.config().destroy();
                reference = refer();
            }
        } finally {
            checkedNanos = System.nanoTime();
            checking.unlock();
        }
    }

    private Reference refer() {
        Map<String, String> properties = DubboProperties.consumer(settings);
        ReferenceConfig<EchoService> config = new ReferenceConfig<>(module);
        config.setInterface(EchoService.class);
        config.setUrl(url);
        Optional.ofNullable(properties.get("timeout")).map(Integer::valueOf).ifPresent(config::setTimeout);
        Optional.ofNullable(properties.get("retries")).map(Integer::valueOf).ifPresent(config::setRetries);
        Optional.ofNullable(properties.get("loadbalance")).ifPresent(config::setLoadbalance);
        if (settings.get(Keys.RETRIES) > 0) {
            config.setFilter(DubboRetryCounter.NAME);
        }
        config.setCheck(false);
        config.setScope("remote");
        config.setConnections(settings.get(Keys.CONNECTIONS));
        config.setParameters(new HashMap<>(Map.of(
                "serialization", settings.text(Keys.SERIALIZATION),
                "prefer.serialization", settings.text(Keys.SERIALIZATION),
                "connect.timeout", String.valueOf(1000))));
        return new Reference(config, config.get());
    }

    /** Dubbo keeps most causes only as text in one exception, so the text is searched. */
    private static FailureKind kindOf(RuntimeException error) {
        String text = error + " " + FailureKind.describe(error);
        if ((error instanceof RpcException rpc && rpc.isTimeout()) || text.contains("DEADLINE_EXCEEDED")) {
            return FailureKind.TIMEOUT;
        }
        if (text.matches("(?is).*(exhausted|RejectedExecution).*")) {
            return FailureKind.REJECTED;
        }
        return FailureKind.ofSocketError(error).orElseGet(() -> {
            if (text.matches("(?is).*(No provider available|UNAVAILABLE|failed to connect|can not send|DESTROYED).*")) {
                return FailureKind.REFUSED;
            }
            return text.matches("(?is).*(inactive|closed|CANCELLED).*") ? FailureKind.RESET : FailureKind.EXCEPTION;
        });
    }

    private record Reference(ReferenceConfig<EchoService> config, EchoService service) {}
}
