package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.orders.OldProvider;
import com.example.orders.OrderApplication;
import com.example.orders.OrderService;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rpcbench.core.Endpoint;
import tools.jackson.databind.JsonNode;

/** Dubbo services in JVMs of their own, called by a product that has only their API jar. */
@Tag("slow")
class DubboDeployedIT extends EndToEnd {
    /** Given 127.0.0.1, Dubbo would bind every interface. */
    private static final String LOOPBACK = "[::ffff:127.0.0.1]";

    /** Dubbo 2.6 refuses brackets in a host. */
    private static final String LOOPBACK_AS_NUMBER = "2130706433";

    private static final Path TEST_CLASSES = Path.of("target/test-classes").toAbsolutePath();

    @BeforeEach
    void writeApiJar() throws IOException {
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(product.path("orders-api.jar")))) {
            for (Class<?> type : OrderService.class.getNestMembers()) {
                String name = type.getName().replace('.', '/') + ".class";
                jar.putNextEntry(new JarEntry(name));
                Files.copy(TEST_CLASSES.resolve(name), jar);
            }
        }
    }

    @Test
    void theManualsCommandLoadsASpringBootApplicationThatIsRegisteredByApplication() throws Exception {
        try (TestingServer zooKeeper = zooKeeper();
                CuratorFramework nodes =
                        CuratorFrameworkFactory.newClient("127.0.0.1:" + zooKeeper.getPort(), new RetryOneTime(100))) {
            Product.Running application = java(
                    TEST_CLASSES + File.pathSeparator + System.getProperty("java.class.path"),
                    OrderApplication.class.getName(),
                    "--spring.main.web-application-type=none",
                    "--spring.config.name=none",
                    "--dubbo.application.name=orders",
                    "--dubbo.application.qos-enable=false",
                    "--dubbo.application.register-mode=instance",
                    "--dubbo.registry.address=zookeeper://127.0.0.1:" + zooKeeper.getPort(),
                    "--dubbo.protocol.name=dubbo",
                    "--dubbo.protocol.host=" + LOOPBACK,
                    "--dubbo.protocol.port=" + Product.freePort());
            application.awaitOutput("orders ready");
            nodes.start();
            assertThat(nodes.checkExists().forPath("/dubbo/" + OrderService.class.getName()))
                    .isNull();
            String command = Files.readString(Product.CHECKOUT.resolve("docs/test-my-service/dubbo.md"))
                    .split("```(sh)?\n")[1]
                    .replace("./rpcbench", Product.HOME.resolve("rpcbench").toString())
                    .replace(":2181", ":" + zooKeeper.getPort())
                    .replace("-d 30s", "-n 200 --timeout 30s");

            Product.Result result =
                    product.exec("sh", "-c", "exec " + command).finish().expect(0);

            assertThat(result.out()).contains("200 ok, 0 failed").doesNotContain("Generic calls");
            assertThat(result.err()).doesNotContain("ERROR", "WARN");
            assertThat(nodes.getChildren().forPath("/services")).containsExactly("orders");
            application.process().destroyForcibly();
        }
    }

    /** A plan, so that the API jar also travels to an agent. */
    @Test
    void providersOnDubbo2TakeTypedAndGenericCallsAndTheirExceptionsAreNamed() throws IOException {
        List<Product.Running> providers = new ArrayList<>();
        StringBuilder targets = new StringBuilder("target:\n");
        for (String version : List.of("2.6.12", "2.7.23")) {
            int port = Product.freePort();
            Path jars = Path.of("target/old-dubbo").toAbsolutePath();
            providers.add(java(
                    Stream.of(
                                    TEST_CLASSES,
                                    jars.resolve("dubbo-" + version + ".jar"),
                                    jars.resolve("netty-all-4.1.51.Final.jar"),
                                    jars.resolve("fastjson-1.2.83.jar"),
                                    Product.HOME.resolve("lib/javassist.jar"),
                                    Product.HOME.resolve("lib/gson.jar"),
                                    Product.HOME.resolve("lib/snakeyaml.jar"))
                            .map(Path::toString)
                            .collect(Collectors.joining(File.pathSeparator)),
                    OldProvider.class.getName(),
                    version.startsWith("2.6") ? "com.alibaba.dubbo.config" : "org.apache.dubbo.config",
                    LOOPBACK_AS_NUMBER,
                    String.valueOf(port)));
            for (boolean typed : List.of(true, false)) {
                // The generic calls of Dubbo 2.6 cannot make a java.time value.
                boolean dated = typed || !version.startsWith("2.6");
                targets.append("""
                          - url: dubbo://127.0.0.1:%d/com.example.orders.OrderService
                            name: %s %s
                            version: 1.0.0
                            method: place
                            %s
                            mix:
                              - data: [{state: NEW, %sitems: [{product: 5000000000, price: 19.90}]}]
                                expect: [/state=PLACED, /summary=NEW %s 5000000000 19.90]
                              - data: [{items: []}]
                        """.formatted(
                                port,
                                version,
                                typed ? "typed" : "generic",
                                typed ? "api-jar: orders-api.jar" : "types: com.example.orders.OrderService$Order",
                                dated ? "day: 2024-02-29, " : "",
                                dated ? "2024-02-29" : "null"));
            }
        }
        for (Product.Running provider : providers) {
            provider.awaitOutput("orders ready");
        }

        product.run(product.plan(targets + "rounds: 1\nrequests: 20\n", "--set", "timeout=30s"));

        assertThat(product.cells()).hasSize(4).allSatisfy((JsonNode cell) -> {
            assertThat(cell.get("errors")).as("%s", cell).hasToString("{\"IllegalArgumentException\":10}");
            assertThat(cell.at("/requests/ok").asInt()).isEqualTo(10);
        });
    }

    /** Dubbo 2 was written for Java 8, and reaches into the JDK's packages. */
    private Product.Running java(String classPath, String... main) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(Product.BRISK.split(" ")));
        Stream.of("lang", "math", "util")
                .forEach(name -> command.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
        command.addAll(List.of("-Duser.home=" + product.path("home"), "-cp", classPath));
        command.addAll(List.of(main));
        return product.exec(command.toArray(String[]::new));
    }

    private TestingServer zooKeeper() throws Exception {
        System.setProperty("zookeeper.admin.enableServer", "false");
        return new TestingServer(
                new InstanceSpec(
                        product.path("zk").toFile(),
                        Product.freePort(),
                        Product.freePort(),
                        Product.freePort(),
                        false,
                        -1,
                        -1,
                        -1,
                        Map.of("clientPortAddress", Endpoint.LOOPBACK),
                        Endpoint.LOOPBACK),
                true);
    }
}
