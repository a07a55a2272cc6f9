package rpcbench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.dubbo.config.ConsumerConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import rpcbench.core.Json;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.Settings;
import rpcbench.wire.DubboSetup;
import tools.jackson.databind.JsonNode;

/** The settings that a report offers to paste, held against the libraries that they are for. */
class SnippetsTest {
    private static final String IMPORTS = Stream.of(
                    "java.net",
                    "java.time",
                    "java.util.concurrent",
                    "org.apache.commons.pool2.impl",
                    "org.apache.thrift",
                    "org.apache.thrift.protocol",
                    "org.apache.thrift.server",
                    "org.apache.thrift.transport",
                    "org.apache.thrift.transport.layered",
                    "rpcbench.provider.netty")
            .map(name -> "import " + name + ".*;\n")
            .collect(Collectors.joining());

    @Test
    void theJavaForEveryThriftModelCompiles(@TempDir Path folder) throws IOException {
        List<String> snippets = Arrays.stream(ServerKind.values())
                .filter(kind -> kind.isThrift()
                        && Settings.DEFAULTS.with(Keys.SERVER, kind).minimumJava()
                                <= Runtime.version().feature())
                .flatMap(kind -> Stream.of(
                                Map.<String, Object>of(),
                                Map.<String, Object>of("min-idle", 2),
                                Map.<String, Object>of("client", "per-call"),
                                Map.<String, Object>of("client", "thread-local"),
                                Map.<String, Object>of("client", "shared-locked"),
                                Map.<String, Object>of("client", "multiplexed"),
                                Map.<String, Object>of("defaults", "library"),
                                Map.<String, Object>of("protocol", "compact", "queue", 0, "workload", "sleep:1ms"),
                                Map.<String, Object>of("queue", 10, "dispatch", "workers", "max-queue-wait", "1s"))
                        .map(keys -> Settings.of(keys).with(Keys.SERVER, kind).resolved()))
                .flatMap(cell -> Snippets.of(cell).values().stream())
                .distinct()
                .toList();
        Path source = Files.writeString(
                folder.resolve("Pasted.java"),
                snippets.stream()
                        .collect(Collectors.joining(
                                "\n} {\n",
                                IMPORTS
                                        + "class Pasted { Pasted(TProcessor processor, InetSocketAddress address, String host, int port) throws Exception { {\n",
                                "\n} } }")));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString());

        assertThat(status).as(errors.toString(UTF_8)).isZero();
        assertThat(String.join("", snippets)).contains("THsHaServer", "NettyThriftServer", "GenericObjectPoolConfig");
    }

    @Test
    void aPoolWithIdleConnectionsGetsTheEvictorThatKeepsThem() {
        assertThat(Snippets.of(Settings.of(Map.of("min-idle", 2))).get("commons-pool2"))
                .contains("setMinIdle(2)", "setTimeBetweenEvictionRuns");
        assertThat(Snippets.of(Settings.DEFAULTS).get("commons-pool2")).doesNotContain("setMinIdle", "Eviction");
    }

    @Test
    void dubboReadsItsApplicationYmlAsTheCellHadThem() {
        Settings cell = Settings.of(Map.of(
                        "server",
                        "dubbo",
                        "dubbo-dispatcher",
                        "message",
                        "dubbo-pool",
                        "eager",
                        "retries",
                        1,
                        "workers",
                        7,
                        "selectors",
                        3,
                        "serialization",
                        "fastjson2",
                        "timeout",
                        "2s",
                        "connections",
                        4))
                .resolved();
        ModuleModel module = DubboSetup.newModule("pasted");
        try {
            JsonNode yaml =
                    Json.MAPPER.valueToTree(new Load(LoadSettings.builder().build())
                            .loadFromString(Snippets.of(cell).get("Dubbo, in application.yml")));
            for (String section : List.of("protocol", "consumer")) {
                yaml.path("dubbo")
                        .path(section)
                        .forEachEntry((name, value) -> module.getApplicationModel()
                                .modelEnvironment()
                                .getAppConfigMap()
                                .put("dubbo." + section + "." + name, value.asString()));
            }
            ProtocolConfig protocol = new ProtocolConfig(module.getApplicationModel());
            ConsumerConfig consumer = new ConsumerConfig(module);
            protocol.refresh();
            consumer.refresh();

            assertThat(List.of(
                            protocol.getDispatcher(),
                            protocol.getThreadpool(),
                            protocol.getThreads(),
                            protocol.getQueues(),
                            protocol.getIothreads(),
                            protocol.getPreferSerialization()))
                    .containsExactly("message", "eager", 7, Integer.MAX_VALUE, 3, "fastjson2");
            assertThat(List.of(consumer.getTimeout(), consumer.getRetries(), consumer.getConnections()))
                    .containsExactly(2000, 1, 4);
        } finally {
            DubboSetup.destroy(module);
        }
    }
}
