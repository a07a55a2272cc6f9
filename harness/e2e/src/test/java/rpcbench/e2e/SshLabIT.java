package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.orders.IdRecorder;
import com.example.orders.OrderService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.core.Json;
import tools.jackson.databind.JsonNode;

/** One provider host and three consumer hosts, each a network namespace with a real sshd and a clock of its own. */
@Tag("slow")
class SshLabIT extends EndToEnd {
    static final String THREE_CONSUMERS = """
            matrix:
              driver: builtin
              workload: sleep:1ms
            rounds: 2
            duration: 1s
            """;
    private static final String HOSTS = """
            hosts:
              providers: [{ssh: host1}]
              consumers: [{ssh: host2}, {ssh: host3}, {ssh: host4}]
            """;
    private static final String MANY_SHORT_TRIALS =
            "matrix:\n  path: direct\n  timeout: 1s\nrounds: 12\nduration: 300ms\n" + HOSTS;

    private static Lab lab;

    @BeforeAll
    static void build(@TempDir Path folder) throws IOException {
        lab = Lab.up("lab.sh", folder, "ip", "nft", "sshd", "ssh", "ab", "wrk", "vde_switch", "wirefilter");
    }

    @AfterAll
    static void remove() throws IOException {
        if (lab != null) {
            lab.close();
        }
    }

    @BeforeEach
    void useLab() {
        Lab.use(product, lab);
    }

    @AfterEach
    void nothingIsLeftRunning() {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> lab.processes().isEmpty());
    }

    @Test
    void everyDriverRunsFromThreeHostsAndTheMergedCountIsTheProvidersOwn() throws IOException {
        product.run(product.plan(THREE_CONSUMERS + HOSTS, "--set", "driver=builtin,ab,wrk", "--set", "warmup=1s"))
                .expect(0);

        assertThat(product.cells()).hasSize(3).allSatisfy(cell -> {
            assertThat(cell.get("consumers"))
                    .hasSize(3)
                    .allMatch(host -> host.at("/requests/ok").asLong() > 0
                            && host.get("round_trip_ms").asDouble() > 0);
            assertThat(cell.at("/requests/failed").asLong()).isZero();
            assertThat(Product.findings(cell)).doesNotContain("count-mismatch");
        });
        JsonNode builtin = product.cells().get(0);
        assertThat(builtin.at("/requests/ok")).isEqualTo(builtin.at("/provider/calls"));
        assertThat(Product.findings(builtin)).doesNotContain("unequal-windows");
        assertThat(product.path("out/report.md")).content().contains("Consumer hosts", "on one machine");
    }

    @Test
    void aHandlerAndItsFilesReachTheHostsAndEachHoldsItsIdleConnections() throws IOException {
        product.run(
                        "run",
                        Product.CHECKOUT.resolve("example/plan.yaml").toString(),
                        "--out",
                        "out",
                        "--hosts",
                        Files.writeString(product.path("hosts.yaml"), HOSTS).toString(),
                        "--set",
                        "server=hsha",
                        "--set",
                        "provider-jvm=brisk",
                        "--set",
                        "idle=50",
                        "--set",
                        "rounds=1",
                        "--set",
                        "duration=1s",
                        "--set",
                        "warmup=0s")
                .expect(0);

        JsonNode cell = product.cells().get(0);
        assertThat(cell.at("/requests/failed").asLong()).isZero();
        assertThat(cell.at("/requests/ok").asLong())
                .isPositive()
                .isEqualTo(cell.at("/provider/calls").asLong());
        assertThat(cell.at("/idle_connections/held").asInt()).isEqualTo(150);
    }

    /** {@code -Dids=100000} sends more. */
    @Test
    void twoHostsNeverSendTheSameIdAndACsvArrivesUnchangedInEveryProtocol() throws IOException {
        int ids = Integer.getInteger("ids", 4000);
        Files.writeString(product.path("texts.csv"), "\ufefftext\r\n\"a, \"\"b\"\"\"\r\n\u84dd\u978b & co\r\n");
        Product.Running server = product.exec(
                lab.folder().resolve("bin/ssh").toString(),
                "host1",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                Product.BRISK,
                "-cp",
                "'" + Path.of("target/test-classes").toAbsolutePath() + ":"
                        + Product.CHECKOUT.resolve("example/target/shop.jar") + ":"
                        + Product.HOME.resolve("lib/rpcbench-provider.jar") + "'",
                IdRecorder.class.getName(),
                "198.18.0.2");
        server.awaitOutput("recorder ready");
        String variables = "vars: {id: 'sequence:1'}, csv: texts.csv";

        product.run(product.plan(
                        """
                        target:
                          - {url: 'thrift://198.18.0.2:9090', idl: '%1$s', method: Shop.search, %3$s,
                             data: '{"words": "{{text}}", "limit": {{id}}}'}
                          - {url: 'dubbo://198.18.0.2:20880/%2$s', method: place, %3$s,
                             types: com.example.orders.OrderService$Order,
                             data: '[{"summary": "{{text}}", "items": [{"product": {{id}}}]}]'}
                          - {url: 'http://198.18.0.2:8080/', %3$s, data: '{"id": {{id}}, "text": "{{text}}"}'}
                        rounds: 2
                        requests: %4$d
                        hosts:
                          consumers: [{ssh: host2}, {ssh: host3}]
                        """.formatted(
                                        Product.CHECKOUT.resolve("example/src/main/thrift/shop.thrift"),
                                        OrderService.class.getName(),
                                        variables,
                                        ids / 4),
                        "--set",
                        "timeout=30s"))
                .expect(0);
        server.process().getOutputStream().close();

        JsonNode seen = Json.MAPPER.readTree(server.finish().out());
        assertThat(seen.propertyNames()).containsExactlyInAnyOrder("thrift", "dubbo", "http");
        assertThat(seen).allSatisfy(protocol -> {
            assertThat(protocol.get("requests").asInt()).isEqualTo(ids);
            assertThat(protocol.get("ids").asInt()).isEqualTo(ids);
            assertThat(protocol.get("texts").valueStream().map(JsonNode::asString))
                    .containsExactlyInAnyOrder("a, \"b\"", "\u84dd\u978b & co");
        });
    }

    @Test
    void aHostBehindASlowLinkIsShownAndExplained() throws IOException {
        lab.run("delay", "host5", "5");
        product.run(product.plan(
                        THREE_CONSUMERS + HOSTS.replace("host4", "host5"),
                        "--set",
                        "path=direct",
                        "--set",
                        "concurrency=2",
                        "--set",
                        "warmup=1s"))
                .expect(0);

        JsonNode cell = product.cells().get(0);
        assertThat(cell.at("/consumers/2/round_trip_ms").asDouble()).isGreaterThanOrEqualTo(10);
        assertThat(cell.at("/consumers/2/latency_ms/min").asDouble()).isGreaterThanOrEqualTo(10);
        assertThat(cell.get("findings"))
                .anyMatch(finding -> finding.get("id").asString().equals("network")
                        && finding.get("evidence").asString().contains("consumer-host-3"));
    }

    @Test
    void aCutLinkFailsTheTrialAndResumeGoesOnFromThere() throws IOException {
        Product.Running run = product.start(product.plan(MANY_SHORT_TRIALS));
        run.awaitOutput("trial 2/12");
        Map<Path, String> finished = product.finishedTrials();
        lab.run("cut", "host3");
        try {
            assertThat(run.finish().expect(1).err()).contains("consumer-host-2 (host3) was lost");
            nothingIsLeftRunning();
            assertThat(product.run("run", "--resume", "out").expect(1).err())
                    .contains("consumer-host-2 (host3) cannot be used")
                    .doesNotContain("starting");
        } finally {
            lab.run("mend", "host3");
        }
        assertThat(product.cells().get(0).get("status").asString()).isEqualTo("failed");
        assertThat(product.finishedTrials().values())
                .allMatch(trial -> Json.MAPPER.readTree(trial).get("drivers").size() == 3);

        product.run("run", "--resume", "out").expect(0);
        assertThat(product.finishedTrials()).hasSize(12).containsAllEntriesOf(finished);
    }

    @Test
    void aKilledHarnessLosesNoFinishedTrial() throws IOException {
        Product.Running run = product.start(product.plan(MANY_SHORT_TRIALS));
        run.awaitOutput("trial 2/12");
        Map<Path, String> finished = product.finishedTrials();
        assertThat(lab.processes()).hasSize(5);
        run.process().destroyForcibly();
        nothingIsLeftRunning();

        product.run("run", "--resume", "out").expect(0);
        assertThat(product.finishedTrials()).hasSize(12).containsAllEntriesOf(finished);
    }

    @Test
    void doctorPassesAwkwardPathsAsTextAndNamesWhatIsWrong() throws IOException {
        Path java = Files.createSymbolicLink(
                product.path("it's a $(touch pwned) \"java\""),
                Path.of(System.getProperty("java.home"), "bin", "java"));
        Files.writeString(
                product.path("hosts.yaml"),
                "providers: [{ssh: host1, address: 127.0.0.1, cpus: 0}]\nconsumers: [{ssh: host2, java: '%s'}]\n"
                        .formatted(java.toString().replace("'", "''")));
        assertThat(product.run("doctor", "--hosts", "hosts.yaml").expect(1).out())
                .contains(
                        "provider-host-1 (host1): 1 core of",
                        "consumer-host-1 (host2) cannot reach provider-host-1",
                        "fix: ");

        Files.writeString(product.path("hosts.yaml"), "providers: [{ssh: host1}]\nconsumers: [{ssh: host2}]\n");
        assertThat(product.run("doctor", "--hosts", "hosts.yaml").expect(0).out())
                .contains("tcp_tw_reuse=1", "quick can run");
    }
}
