package rpcbench.load.registry;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.metadata.MetadataInfo;
import org.apache.dubbo.registry.client.ServiceDiscovery;
import org.apache.dubbo.registry.client.ServiceDiscoveryFactory;
import org.apache.dubbo.registry.client.ServiceInstance;
import org.apache.dubbo.registry.client.metadata.ServiceInstanceMetadataUtils;
import org.apache.dubbo.remoting.zookeeper.curator5.ZookeeperClient;
import org.apache.dubbo.remoting.zookeeper.curator5.ZookeeperClientManager;
import rpcbench.core.Units;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** Everything that providers have registered, by interface or by application. */
public final class RegistryListing {
    private static final String NACOS_PROVIDERS = "providers:";

    private final Map<List<String>, Set<String>> methods = new HashMap<>();
    private final Map<List<String>, Set<String>> addresses = new HashMap<>();

    /** One interface in one group and version, either of which may be empty. Not every provider names its methods. */
    public record Service(String name, String group, String version, int providers, List<String> methods) {
        /** With the flags that select it. */
        @Override
        public String toString() {
            return name + (group.isEmpty() ? "" : " --group " + group)
                    + (version.isEmpty() ? "" : " --version " + version) + " (" + Units.plural(providers, "provider")
                    + ")";
        }
    }

    private RegistryListing() {}

    /** In the order of their names. */
    public static List<Service> of(Target target) {
        RegistryListing listing = new RegistryListing();
        try (RegistryConsumer consumer = new RegistryConsumer(target.get(TargetKey.URL))) {
            listing.read(consumer.started());
        } catch (RuntimeException e) {
            throw RegistryConsumer.unreadable(target, e);
        }
        return listing.addresses.entrySet().stream()
                .map(each -> new Service(
                        each.getKey().get(0),
                        each.getKey().get(1),
                        each.getKey().get(2),
                        each.getValue().size(),
                        List.copyOf(listing.methods.getOrDefault(each.getKey(), Set.of()))))
                .filter(service -> !service.name().startsWith("org.apache.dubbo.metadata."))
                .sorted(Comparator.comparing(Service::name)
                        .thenComparing(Service::group)
                        .thenComparing(Service::version))
                .toList();
    }

    /** It reads ZooKeeper's nodes itself, since a subscription to everything would create more of them. */
    private void read(URL registry) {
        if (registry.getProtocol().equals("zookeeper")) {
            ZookeeperClient client = ZookeeperClientManager.getInstance(registry.getApplicationModel())
                    .connect(registry);
            String root = "/" + registry.getGroup("dubbo").replaceFirst("^/", "");
            children(client, root).stream()
                    .flatMap(name -> children(client, root + "/" + name + "/providers").stream())
                    .map(node -> URL.valueOf(URL.decode(node)))
                    .forEach(url -> add(url.getAddress(), url.getParameters()));
            if (!client.checkExists(registry.getParameter("rootPath", "/services"))) {
                return;
            }
        }
        ServiceDiscovery discovery =
                ServiceDiscoveryFactory.getExtension(registry).getServiceDiscovery(registry);
        for (String name : discovery.getServices()) {
            if (name.startsWith(NACOS_PROVIDERS)) {
                discovery.getInstances(name).forEach(instance -> add(instance.getAddress(), instance.getMetadata()));
            } else if (!name.contains(":")) {
                addApplication(discovery, discovery.getInstances(name));
            }
        }
    }

    /** Instances that export the same services have the same revision. A program that is not Dubbo's has none. */
    private void addApplication(ServiceDiscovery discovery, List<ServiceInstance> instances) {
        instances.stream()
                .filter(instance -> ServiceInstanceMetadataUtils.getExportedServicesRevision(instance) != null)
                .collect(Collectors.groupingBy(ServiceInstanceMetadataUtils::getExportedServicesRevision))
                .forEach((revision, same) -> {
                    for (MetadataInfo.ServiceInfo service : discovery
                            .getRemoteMetadata(revision, same)
                            .getServices()
                            .values()) {
                        Map<String, String> parameters = new HashMap<>(service.getParams());
                        parameters.put("interface", service.getName());
                        same.forEach(instance -> add(instance.getAddress(), parameters));
                    }
                });
    }

    private void add(String address, Map<String, String> parameters) {
        List<String> key = Stream.of("interface", "group", "version")
                .map(name -> parameters.getOrDefault(name, ""))
                .toList();
        addresses.computeIfAbsent(key, first -> new HashSet<>()).add(address);
        Arrays.stream(parameters.getOrDefault("methods", "").split(","))
                .filter(method -> !method.isEmpty())
                .forEach(methods.computeIfAbsent(key, first -> new TreeSet<>())::add);
    }

    private static List<String> children(ZookeeperClient client, String path) {
        return Objects.requireNonNullElse(client.getChildren(path), List.of());
    }
}
