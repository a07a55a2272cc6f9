package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.dubbo.common.URL;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.Endpoint;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.transport.DubboSetup;

/** Looks up a Dubbo interface's providers in ZooKeeper, once. It writes nothing there. */
final class ZooKeeperLookup {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private ZooKeeperLookup() {}

    /** Where providers offer both protocols, it takes Dubbo's own, so that none is called twice as often. */
    static List<Endpoint> providers(Target target) {
        DubboSetup.load();
        String service = target.get(TargetKey.INTERFACE);
        List<URL> listed = children(target.endpoint(), "/dubbo/" + URL.encode(service) + "/providers").stream()
                .map(node -> URL.valueOf(URLDecoder.decode(node, UTF_8)))
                .filter(url -> url.getProtocol().matches("dubbo|tri") && url.getParameter("enabled", true))
                .toList();
        List<URL> matching = listed.stream()
                .filter(url -> Stream.of(TargetKey.GROUP, TargetKey.VERSION)
                        .allMatch(key -> url.getParameter(key.toString(), "")
                                .equals(target.find(key).orElse(""))))
                .toList();
        if (matching.isEmpty()) {
            throw new PeerException("ZooKeeper lists no provider of " + service
                    + (listed.isEmpty()
                            ? "; one that registers only as an application (register-mode instance) must be called by its address"
                            : " with that group and version, but has: "
                                    + listed.stream()
                                            .map(url -> "group \"%s\" version \"%s\""
                                                    .formatted(
                                                            url.getParameter("group", ""),
                                                            url.getParameter("version", "")))
                                            .distinct()
                                            .collect(Collectors.joining(", "))));
        }
        String protocol = matching.stream()
                .map(URL::getProtocol)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return matching.stream()
                .filter(url -> url.getProtocol().equals(protocol))
                .map(url -> Endpoint.parse(protocol + "://" + url.getAddress()))
                .distinct()
                .sorted(Comparator.comparing(Endpoint::toString))
                .toList();
    }

    private static List<String> children(Endpoint registry, String path) {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
        try {
            ZooKeeper client = new ZooKeeper(registry.authority(), (int) PATIENCE.toMillis(), event -> {}, config);
            try {
                return client.getChildren(path, false);
            } finally {
                client.close();
            }
        } catch (KeeperException.NoNodeException e) {
            return List.of();
        } catch (IOException | KeeperException | IllegalArgumentException e) {
            throw new PeerException("ZooKeeper at " + registry.authority() + " cannot be read: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PeerException("the wait for ZooKeeper was interrupted");
        }
    }
}
