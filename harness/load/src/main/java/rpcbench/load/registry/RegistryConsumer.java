package rpcbench.load.registry;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.apache.dubbo.rpc.service.GenericService;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Words;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.process.control.PeerException;
import rpcbench.wire.DubboSetup;

/**
 * A Dubbo consumer that subscribes and never calls. It sees what any Dubbo 3 consumer sees: providers that are
 * registered by application or by interface, without those that an override disables or a route excludes.
 */
final class RegistryConsumer implements AutoCloseable {
    private static final Pattern HOSTS_AND_QUERY = Pattern.compile("[^/]*//[^,/?]*(?:,([^/?]*))?[^?]*(?:\\?(.*))?");
    private static final int TIMEOUT_MILLIS = 10_000;

    static {
        String scratch = Path.of(
                        System.getProperty("java.io.tmpdir"), "rpcbench-nacos-" + System.getProperty("user.name"))
                .toString();
        Map.of(
                        // Nacos would write its logs and caches into the home folder.
                        "JM.LOG.PATH",
                        scratch,
                        "JM.SNAPSHOT.PATH",
                        scratch,
                        "nacos.logging.default.config.enabled",
                        "false",
                        "zookeeper.sasl.client",
                        String.valueOf(System.getProperty("java.security.auth.login.config") != null),
                        // Settings that a registry holds for every application must not open a port here.
                        "dubbo.application.qos-enable",
                        "false")
                .forEach(System.getProperties()::putIfAbsent);
    }

    private final ModuleModel module = DubboSetup.newModule("rpcbench");
    private final RegistryConfig registry;

    /** The URL may list several hosts, and its query holds Dubbo's settings for the registry, such as a namespace. */
    RegistryConsumer(String url) {
        Endpoint first = Endpoint.parse(url);
        Matcher parts = HOSTS_AND_QUERY.matcher(url);
        if (!parts.matches()) {
            throw new BadInputException("the registry's URL is not valid");
        }
        Map<String, String> settings = new HashMap<>(Map.of(
                "timeout", String.valueOf(TIMEOUT_MILLIS),
                "file.cache", "false",
                "report-definition", "false"));
        if (parts.group(1) != null) {
            settings.put("backup", parts.group(1));
        }
        if (parts.group(2) != null) {
            settings.putAll(URL.valueOf("any://host?" + parts.group(2)).getParameters());
        }
        String address = new URL(Words.of(first.scheme()), first.host(), first.port(), settings).toFullString();
        registry = new RegistryConfig(module.getApplicationModel(), address);
        module.getApplicationModel().getApplicationConfigManager().addRegistry(registry);
    }

    /** Blocks until the registry has answered, and returns a view that follows it. A group or version may be {@code *}. */
    @SuppressWarnings("deprecation") // Nothing but getInvoker() leads to a reference's list of providers.
    Subscription subscribe(String service, String group, String version) {
        ReferenceConfig<GenericService> reference = new ReferenceConfig<>(module);
        reference.setInterface(service);
        reference.setGeneric("true");
        reference.setGroup(group.isEmpty() ? null : group);
        reference.setVersion(version.isEmpty() ? null : version);
        reference.setRegistry(registry);
        reference.setCheck(false);
        reference.setScope("remote");
        reference.get();
        return new Subscription(reference.getInvoker());
    }

    /** Connects, and returns the registry's address in the form that Dubbo's own clients take. */
    URL started() {
        module.getApplicationModel().getDeployer().initialize();
        return URL.valueOf(registry.getAddress()).setScopeModel(module.getApplicationModel());
    }

    /** Dubbo's own message may quote the registry's whole URL. */
    static RuntimeException unreadable(Target target, RuntimeException cause) {
        return cause instanceof PeerException || cause instanceof BadInputException
                ? cause
                : new PeerException("the registry at " + target.endpoint().authority() + " cannot be read: "
                        + Credentials.scrubber(target)
                                .apply(FailureKind.describe(cause).replaceAll("\\w+://\\S+", "it")));
    }

    @Override
    public void close() {
        DubboSetup.destroy(module);
    }
}
