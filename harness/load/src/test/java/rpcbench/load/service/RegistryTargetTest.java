package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.apache.dubbo.config.MethodConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.Driver;
import rpcbench.load.methods.MethodCatalog;
import rpcbench.load.registry.ProviderDirectory;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RequestCounts;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.DubboSetup;

/** Dubbo's own providers register in a real ZooKeeper, or through the real Nacos client in {@link NacosServer}. */
public class RegistryTargetTest extends Targeted {
    private static final String SERVICE = Greeter.class.getName();
    private static final String CALL = "', interface: '" + SERVICE + "', group: north, version: 1.2.0, method: greet";

    /** A user's interface. */
    public interface Greeter {
        int greet();

        default int slow() {
            Threads.sleep(Duration.ofMillis(1200));
            return 0;
        }

        default int write() {
            return -greet();
        }
    }

    @Test
    void everyEnabledProviderOfTheGroupAndVersionIsCalledUnderItsContextPath() throws Exception {
        String zooKeeper = zooKeeper();
        String url = "zookeeper://" + zooKeeper;
        List<String> enabled = List.of(address(export(url, "interface")), address(export(url, "interface")));
        String disabled = address(export(url, "interface"));
        String override =
                "override://0.0.0.0:%s/%s?category=configurators&dynamic=false&group=north&version=1.2.0&disabled=true"
                        .formatted(disabled.replaceFirst(".*:", ""), SERVICE);
        write(
                zooKeeper,
                "/dubbo/" + URLEncoder.encode(SERVICE, UTF_8) + "/configurators/" + URLEncoder.encode(override, UTF_8),
                "");
        String hosts = "zookeeper://127.0.0.1:" + freePort() + "," + zooKeeper;
        directory(hosts);

        LoadResult result = load("url: '" + hosts + CALL, 24, "concurrency=6");

        assertThat(received).hasSize(24);
        assertThat(result.ok()).isEqualTo(24);
        assertThat(result.detail().addresses()).containsOnlyKeys(enabled).doesNotContainValue(new RequestCounts(0, 0));
        assertThatThrownBy(() -> load("url: '" + url + CALL.replace("1.2.0", "2.0.0"), 1))
                .hasMessageContaining("group \"north\" version \"1.2.0\"");
    }

    @Test
    void theLoadFollowsApplicationsThatComeAndGoInNacos() throws Exception {
        NacosServer nacos = new NacosServer();
        servers.add(nacos);
        String url = nacos.url() + "?namespace=test";
        ServiceConfig<Greeter> leaving = export(url, "instance");
        ProviderDirectory directory = directory(url);
        Settings settings = Settings.DEFAULTS
                .with(Keys.CONCURRENCY, 2)
                .withText(Keys.RATE, "100")
                .withText(Keys.TIMEOUT, "20s");
        LoadSpec spec = new LoadSpec(settings, List.of(), Duration.ZERO, Duration.ofSeconds(80), null, 0, 1, false);

        try (Driver driver = Driver.of(
                spec,
                new TargetPreparer(TargetFiles.onDisk(), folder, null).prepare(target(url), settings, List.of()))) {
            var running = CompletableFuture.supplyAsync(
                    () -> driver.drive(System.nanoTime()).result());
            ServiceConfig<Greeter> joining = export(url, "instance");
            int joined = joining.getProtocol().getPort();
            await().atMost(Duration.ofSeconds(30)).until(() -> received.contains(joined));
            leaving.getScopeModel().getApplicationModel().getDeployer().preDestroy();
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> directory.endpoints().size() == 1);
            await().atMost(Duration.ofSeconds(30)).until(() -> {
                List<Object> calls = List.copyOf(received);
                return calls.stream().skip(Math.max(0, calls.size() - 50)).allMatch(port -> port.equals(joined));
            });
            driver.stop();

            assertThat(running.join().errors()).isEmpty();
            assertThat(running.join().detail().addresses()).containsOnlyKeys(address(leaving), address(joining));
        }
        assertThat(nacos.namespaces).containsOnly("test");
    }

    @Test
    void callsFollowWeightsAndTheRoutingRuleOfTheirMethod() throws Exception {
        String zooKeeper = zooKeeper();
        String url = "zookeeper://" + zooKeeper;
        List<Integer> ports = new ArrayList<>();
        for (int weight : List.of(300, 100, 0)) {
            ports.add(export(url, "interface", service -> service.setWeight(weight))
                    .getProtocol()
                    .getPort());
        }
        write(
                zooKeeper,
                "/dubbo/config/dubbo/" + SERVICE + ":1.2.0:north.condition-router",
                "{configVersion: v3.0, scope: service, key: %s, enabled: true, force: true, runtime: true, conditions: ['method = write => port = %d']}"
                        .formatted(SERVICE, ports.get(1)));
        Target both = target(url);
        servers.add(0, ProviderDirectory.of(both, List.of(both, both.with(TargetKey.METHOD, List.of("write")))));

        LoadResult result = load(
                "url: '" + url + CALL + ", mix: [{method: greet}, {method: write, expect: '=-" + ports.get(1) + "'}]",
                80,
                "concurrency=1",
                "driver-threads=1");

        assertThat(result.ok()).isEqualTo(80);
        assertThat(ports)
                .extracting(port -> Collections.frequency(received, port))
                .containsExactly(30, 10 + 40, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"interface", "instance"})
    void theTokenVersionSerialisationAndTimeOutComeFromTheRegistry(String mode) throws Exception {
        NacosServer nacos = new NacosServer();
        servers.add(nacos);
        String url = mode.equals("instance") ? nacos.url() : "zookeeper://" + zooKeeper();
        export(url, mode, service -> {
            service.setToken(true);
            service.setTimeout(20_000);
            service.getProtocol().setPreferSerialization("fastjson2");
            service.getProtocol().setSerialization("fastjson2");
            MethodConfig hurried = new MethodConfig();
            hurried.setName("slow");
            hurried.setTimeout(200);
            service.setMethods(List.of(hurried));
        });
        Target any = target(url).with(TargetKey.VERSION, List.of("*"));
        servers.add(0, ProviderDirectory.of(any, List.of(any, any.with(TargetKey.METHOD, List.of("slow")))));
        planKeys = "concurrency: 1";

        LoadResult result =
                load("url: '" + url + CALL.replace("1.2.0", "'*'") + ", mix: [{method: greet}, {method: slow}]", 2);

        assertThat(result.ok()).as("%s", result.detail().examples()).isOne();
        assertThat(result.errors()).containsOnlyKeys(FailureKind.TIMEOUT);
    }

    @ParameterizedTest
    @CsvSource({"zookeeper, interface", "zookeeper, instance", "nacos, interface", "nacos, instance"})
    void aRegistryListsItsInterfacesWithTheirGroupsAndVersions(String kind, String mode) throws Exception {
        NacosServer nacos = new NacosServer();
        servers.add(nacos);
        String url = kind.equals("nacos") ? nacos.url() : "zookeeper://" + zooKeeper();
        export(url, mode);

        assertThat(new MethodCatalog(Target.of(url), TargetFiles.onDisk()).listing())
                .containsExactly(
                        SERVICE + " --group north --version 1.2.0 (1 provider)", "  greet", "  slow", "  write");
    }

    @Test
    void withNoTimeOutAnywhereACallGetsOneSecond() throws Exception {
        String call = "url: 'dubbo://" + address(export("N/A", "interface")) + "/shop/" + SERVICE
                + CALL.replace("greet", "slow");

        assertThat(load(call, 1).ok()).isOne();
        planKeys = "concurrency: 1";
        assertThat(load(call, 1).errors()).containsOnlyKeys(FailureKind.TIMEOUT);
    }

    private static void write(String zooKeeper, String path, String text) throws Exception {
        try (CuratorFramework client = CuratorFrameworkFactory.newClient(zooKeeper, new RetryOneTime(100))) {
            client.start();
            client.create().creatingParentsIfNeeded().forPath(path, text.getBytes(UTF_8));
        }
    }

    private static Target target(String url) {
        return Target.of(url)
                .with(TargetKey.INTERFACE, List.of(SERVICE))
                .with(TargetKey.GROUP, List.of("north"))
                .with(TargetKey.VERSION, List.of("1.2.0"))
                .with(TargetKey.METHOD, List.of("greet"));
    }

    private ProviderDirectory directory(String url) {
        ProviderDirectory directory = ProviderDirectory.of(target(url), List.of(target(url)));
        servers.add(0, directory);
        return directory;
    }

    private static String address(ServiceConfig<Greeter> service) {
        return "127.0.0.1:" + service.getProtocol().getPort();
    }

    private String zooKeeper() throws Exception {
        System.setProperty("zookeeper.admin.enableServer", "false");
        TestingServer server = new TestingServer(
                new InstanceSpec(
                        folder.resolve("zk").toFile(),
                        freePort(),
                        freePort(),
                        freePort(),
                        false,
                        -1,
                        -1,
                        -1,
                        Map.of("clientPortAddress", Endpoint.LOOPBACK),
                        Endpoint.LOOPBACK),
                true);
        servers.add(server);
        return "127.0.0.1:" + server.getPort();
    }

    private ServiceConfig<Greeter> export(String registry, String mode) throws IOException, ClassNotFoundException {
        return export(registry, mode, service -> {});
    }

    private ServiceConfig<Greeter> export(String registry, String mode, Consumer<ServiceConfig<Greeter>> change)
            throws IOException, ClassNotFoundException {
        // It keeps the providers' Nacos clients out of the home folder too.
        Class.forName("rpcbench.load.registry.RegistryConsumer");
        ModuleModel module = DubboSetup.newModule("greeter");
        servers.add(0, () -> DubboSetup.destroy(module));
        ApplicationModel application = module.getApplicationModel();
        application.getCurrentConfig().setRegisterMode(mode);
        RegistryConfig config = new RegistryConfig(
                application,
                registry.equals("N/A")
                        ? registry
                        : registry + (registry.contains("?") ? "&" : "?") + "file.cache=false");
        config.setUseAsConfigCenter(false);
        config.setUseAsMetadataCenter(mode.equals("instance"));
        application.getApplicationConfigManager().addRegistry(config);
        int port = freePort();
        ProtocolConfig protocol = new ProtocolConfig(application, "dubbo", port);
        protocol.setHost(DubboSetup.host(InetAddress.getLoopbackAddress()));

        application.getApplicationConfigManager().addProtocol(protocol);
        ServiceConfig<Greeter> service = new ServiceConfig<>(module);
        service.setInterface(Greeter.class);
        // Dubbo's discovery by application finds no service that has a context path.
        protocol.setContextpath(mode.equals("interface") ? "shop" : "");
        service.setGroup("north");
        service.setVersion("1.2.0");
        service.setProtocol(protocol);
        service.setRegistry(config);
        service.setRef(() -> {
            received.add(port);
            return port;
        });
        change.accept(service);
        module.getConfigManager().addService(service);
        application.getDeployer().start();
        return service;
    }
}
