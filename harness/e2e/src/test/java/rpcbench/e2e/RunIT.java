package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import oshi.SystemInfo;
import oshi.software.os.InternetProtocolStats.IPConnection;
import rpcbench.core.Threads;
import tools.jackson.databind.JsonNode;

/** Whole runs that go well. */
class RunIT extends EndToEnd {
    /** One run has all three drivers, so that they share its JVMs. */
    @Tag("slow")
    @Test
    void eachDriverMeasuresSuccessesAndCountsNon2xxAsFailures() throws IOException {
        Product.require("ab", "wrk");
        Product.Result result = product.run(product.plan("""
                        matrix:
                          driver: [builtin, ab, wrk]
                        cases:
                          - {keep-alive: [true, false]}
                          - {outage: down}
                        rounds: 1
                        duration: 2s
                        """)).expect(0);

        assertThat(result.out()).contains("calls/s", "Report: ");
        assertThat(product.cells()).hasSize(9);
        for (int index = 0; index < 9; index++) {
            JsonNode cell = product.cells().get(index);
            String driver = cell.at("/settings/driver").asString();
            if (index < 6) {
                assertHealthy(cell, driver);
                continue;
            }
            assertThat(cell.get("throughput").asDouble()).isZero();
            assertThat(cell.get("errors").propertyNames())
                    .containsExactly(driver.equals("builtin") ? "refused" : "status");
            assertThat(Product.findings(cell)).contains("provider-down");
            if (!driver.equals("builtin")) {
                assertThat(product.path("out/raw/cell-00" + index + "-fork-1-round-1-consumer-1-" + driver + ".txt"))
                        .content()
                        .contains("Non-2xx");
            }
        }
    }

    private static void assertHealthy(JsonNode cell, String driver) {
        long ok = cell.at("/requests/ok").asLong();
        assertThat(cell.get("status").asString()).isEqualTo("ok");
        assertThat(ok).isPositive();
        assertThat(cell.at("/requests/failed").asLong()).isZero();
        assertThat(cell.at("/provider/calls").asLong()).isBetween(ok, ok + (driver.equals("builtin") ? 0 : 10));
        assertThat(cell.at("/latency_ms/p50").asDouble())
                .isPositive()
                .isLessThanOrEqualTo(cell.at("/latency_ms/p99").asDouble());
        assertThat(cell.at("/provider/cpu_percent").asDouble()).isPositive();
        assertThat(Product.findings(cell)).contains("not-warm").doesNotContain("count-mismatch", "keep-alive-lost");
    }

    @Tag("slow")
    @Test
    void aRunWithDefaultAddressesListensAndConnectsOnLoopbackOnly() throws IOException {
        Product.Running run = product.start(product.plan("""
                matrix:
                  server: [hsha, netty, dubbo, triple]
                  path: [consumer, direct]
                rounds: 1
                duration: 1s
                """));
        Set<Integer> ports = new HashSet<>();
        Set<InetAddress> addresses = new HashSet<>();
        var network = new SystemInfo().getOperatingSystem().getInternetProtocolStats();
        while (run.process().isAlive()) {
            Set<Long> family = Stream.concat(
                            Stream.of(run.process().toHandle()), run.process().descendants())
                    .map(ProcessHandle::pid)
                    .collect(Collectors.toSet());
            for (IPConnection socket : network.getConnections()) {
                if (family.contains((long) socket.getowningProcessId())) {
                    addresses.add(InetAddress.getByAddress(socket.getLocalAddress()));
                    if (socket.getForeignPort() != 0) {
                        addresses.add(InetAddress.getByAddress(socket.getForeignAddress()));
                        ports.add(socket.getForeignPort());
                    }
                }
            }
            Threads.sleep(Duration.ofMillis(200));
        }
        run.finish().expect(0);

        assertThat(addresses).allMatch(InetAddress::isLoopbackAddress);
        assertThat(ports)
                .containsAll(product.json("out/summary.json")
                        .at("/environment/processes")
                        .valueStream()
                        .map(jvm -> jvm.at("/facts/port").asInt())
                        .toList());
        assertThat(product.cells())
                .allMatch(cell -> cell.at("/requests/ok").asLong() > 0
                        && cell.at("/requests/ok").equals(cell.at("/provider/calls")));
    }

    @Tag("slow")
    @Test
    void localConsumersShareOneRateAndAProfiledTrialStaysOutOfTheFigures() throws IOException {
        product.run(product.plan("""
                        matrix:
                          path: direct
                          consumers: 3
                          providers: 2
                          rate: 300
                        rounds: 2
                        requests: 100
                        """, "--profile")).expect(0);

        JsonNode cell = product.cells().get(0);
        assertThat(cell.at("/provider/calls").asLong())
                .isEqualTo(cell.at("/requests/ok").asLong())
                .isEqualTo(600);
        assertThat(cell.get("consumers"))
                .hasSize(3)
                .allMatch(consumer -> consumer.at("/requests/ok").asLong() == 200);
        assertThat(cell.at("/provider/shares")).hasSize(2);
        assertThat(Product.findings(cell)).contains("unequal-windows");
        assertThat(product.path("out/flames/cell-000-provider-1.html"))
                .content()
                .contains("<canvas");
        assertThat(product.path("out/logs")).isDirectoryContaining("glob:**-gc.log");
        assertThat(product.path("out/trials")).isDirectoryContaining("glob:**.hlog");
        assertThat(product.run("run", "--out", "out").expect(2).err()).contains("never overwrites");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {"quick", "server-models", "pooling", "ab-classic", "wrk", "jvm", "three-consumers", "pitfalls"})
    void aDryRunListsEachBundledPlanAndStartsNothing(String plan) throws IOException {
        Product.Result result = product.run("run", plan, "--dry-run").expect(0);
        assertThat(result.out()).contains(plan + ": ", " cells, ", "about ");
        assertThat(result.err()).isEmpty();
        assertThat(product.path("results")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run quik|did you mean \"quick\"",
                "run --set server=hsah|did you mean \"hsha\"",
                "run --set provider-jvm=g1-2|did you mean \"g1-2g\"",
                "run missing.yaml|no such file",
                "report .|not a run folder",
                "load thrift://127.0.0.1:1 --payload 5m|allowed: 1b to 4m",
                "load 127.0.0.1:1|URL",
                "provider --server hsha --workload sleep:5|with its unit",
                "provider --provider-jvm none|none of",
                "consumer --provider dubbo://127.0.0.1:1 --client pooled --port 0|only multiplexed"
            })
    void badInputIsRefusedWithItsCause(String arguments, String cause) throws IOException {
        assertThat(product.run(arguments.split(" ")).expect(2).err()).contains(cause);
    }

    @Tag("slow")
    @Test
    void aMissingDriverIsRefusedWithTheCommandThatInstallsIt() throws IOException {
        Path bin = Files.createDirectory(product.path("bin"));
        for (String program : List.of("sh", "dirname")) {
            Files.createSymbolicLink(bin.resolve(program), Product.find(program).orElseThrow());
        }
        product.with("PATH", bin.toString());
        String[] plan = product.plan("matrix:\n  driver: [ab, wrk]\n");
        assertThat(product.run(plan).expect(2).err()).contains("apt-get install apache2-utils", "apt-get install wrk");
        assertThat(product.path("out")).doesNotExist();
        assertThat(product.run("doctor", "plan.yaml").expect(1).out())
                .contains("apt-get install wrk", "cannot run yet");
    }
}
