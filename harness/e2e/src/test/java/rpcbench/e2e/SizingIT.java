package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Json;
import tools.jackson.databind.JsonNode;

/** The sizing commands on real processes. Every expected figure follows from sleeps, not from the machine's speed. */
@Tag("slow")
class SizingIT extends EndToEnd {
    @Test
    void capacityRecommendsTheSmallestPoolThatHoldsTheRateAndSizeUsesIt() throws IOException {
        product.plan(
                "matrix:\n  path: direct\n  server: hsha\n  workload: sleep:50ms\n  workers: [2, 5]\nwarmup: 1s\n");

        String out = product.run(
                        "capacity",
                        "plan.yaml",
                        "--slo",
                        "p90<1s",
                        "--target-rate",
                        "50",
                        "--step",
                        "2s",
                        "--confirm",
                        "4s",
                        "--out",
                        "out",
                        "--json",
                        "best.json")
                .expect(0)
                .out();

        assertThat(product.json("best.json").get("rate").asDouble()).isBetween(50.0, 104.0);
        JsonNode small = product.cells().get(0).get("capacity");
        assertThat(small.get("rate").asDouble())
                .isBetween(10.0, 42.0)
                .isLessThan(small.at("/bracket/1").asDouble());
        assertThat(small.get("limited_by").toString()).contains("provider-workers");
        assertThat(out.replaceAll("\\s+", " "))
                .contains("holds it is hsha workers=5", "/* maximumPoolSize= */ 5,")
                .doesNotContain("This is a floor");
        assertThat(product.run("size", "--rate", "1000", "--capacity", "out")
                        .expect(0)
                        .out())
                .contains(
                        "/s for 4s on one provider",
                        "Machines: "
                                + (int) Math.ceil(1000
                                        / product.json("best.json").get("rate").asDouble()));
        product.run("compare", "out", "out").expect(0);
    }

    @Test
    void aStoppedSearchGoesOnFromItsLastStep() throws IOException {
        product.plan("matrix:\n  path: direct\n  workload: sleep:20ms\n  concurrency: 4\n");
        Product.Running search =
                product.start("capacity", "plan.yaml", "--slo", "p50<10ms", "--step", "1s", "--out", "out");
        search.awaitOutput("\nsearch ");
        signal("TERM", search.process().toHandle());
        assertThat(search.finish().expect(1).out()).contains("The search is not over");
        Map<Path, String> finished = product.finishedTrials();

        assertThat(product.run("run", "--resume", "out").expect(1).out()).contains("No rate meets p50<10ms");

        assertThat(product.path("out/report.md")).content().doesNotContain("| yes |", "This is a floor");
        assertThat(product.finishedTrials()).containsAllEntriesOf(finished).hasSizeGreaterThan(finished.size());
        assertThat(product.cells().at("/0/capacity/steps").findValuesAsString("phase"))
                .containsOnlyOnce("probe");
    }

    @Test
    void aTargetThatIsTooSlowHasNoCapacityFailsTheGateAndStillHoldsConnections() throws IOException {
        String url = "thrift://127.0.0.1:" + Product.freePort();
        product.start(
                        "provider",
                        "--port",
                        url.replaceFirst(".*:", ""),
                        "--workload",
                        "sleep:20ms",
                        "--provider-jvm",
                        "brisk")
                .awaitOutput("ready on");
        Files.writeString(product.path("hosts.yaml"), "consumers: [{}, {}]");

        assertThat(product.run(
                                "capacity",
                                url,
                                "--slo",
                                "p99<10ms",
                                "--step",
                                "1s",
                                "--set",
                                "warmup=0s",
                                "--json",
                                "none.json")
                        .expect(1)
                        .out())
                .contains("No rate meets p99<10ms");
        product.run("load", url, "-n", "20", "--slo", "p50<10ms,errors<1%", "--junit", "gate.xml")
                .expect(1);
        assertThat(product.run("load", url, "-n", "20", "--slo", "p50<4s,errors<1%", "--hosts", "hosts.yaml")
                        .expect(0)
                        .out())
                .contains("10 connections from each of 2 generators");
        product.run(
                        "hold",
                        url,
                        "-c",
                        "301",
                        "-d",
                        "1s",
                        "--heartbeat",
                        "1s",
                        "--source",
                        "127.0.0.2,127.0.0.3",
                        "--hosts",
                        "hosts.yaml",
                        "--json",
                        "held.json")
                .expect(0);

        assertThat(product.json("none.json").get("rate").asDouble()).isZero();
        assertThat(product.path("gate.xml")).content().contains("failures=\"1\"", "tests=\"2\"", "p50&lt;10ms");
        assertThat(product.json("held.json").get("held").asInt()).isEqualTo(301);
        assertThat(product.json("held.json").get("hosts")).hasSize(2);
        assertThat(product.run("hold", "thrift://127.0.0.1:" + Product.freePort(), "-c", "5")
                        .expect(1)
                        .out())
                .contains("5 were never held: refused");
    }

    /** A busy neighbour widens the intervals until they decide nothing. */
    @Tag("alone")
    @Test
    void compareFailsOnlyTheRunWhoseCallsTakeTwiceAsLong() throws IOException {
        product.plan("matrix:\n  path: direct\n  workload: sleep:40ms\nrounds: 4\nduration: 1s\nwarmup: 1s\n");
        product.run("run", "plan.yaml", "--out", "base").expect(0);
        product.run("run", "plan.yaml", "--out", "same").expect(0);
        product.run("run", "plan.yaml", "--out", "heavy", "--set", "workload=sleep:80ms")
                .expect(0);

        product.run("compare", "base", "same").expect(0);
        product.run("compare", "heavy", "base").expect(0);
        product.run("compare", "base", "heavy", "--max-regression", "70%").expect(0);
        product.run("compare", "base", "heavy", "--markdown", "pr.md", "--junit", "ci.xml")
                .expect(1);

        assertThat(product.path("pr.md"))
                .content()
                .contains("failed", "| regression |", "workload sleep:40ms, then sleep:80ms");
        assertThat(product.path("ci.xml")).content().contains("<failure message=\"throughput changed by -");
    }

    @Test
    void eachStudyShowsWhatItsCellProvokes() throws IOException {
        product.run(product.plan("""
                matrix:
                  path: direct
                cases:
                  - {workload: "sleep:100ms", workers: 5, concurrency: 30, timeout: 300ms}
                  - {workload: "sleep:1ms,2%:500ms", server: nonblocking, rate: 50, concurrency: 50}
                  - {workload: none, server: thread-pool, workers: 300, idle: 200, rate: 100}
                  - {workload: none, outage: restart, rate: 100}
                rounds: 1
                warmup: 1s
                """)).expect(0);

        JsonNode queueing = product.cells().get(0).get("queueing");
        assertThat(queueing.get("predicted").valueStream().map(JsonNode::asDouble))
                .containsExactly(50.0, 0.0, 100.0, 1.0);
        assertThat(queueing.at("/measured/wasted").asDouble()).isGreaterThan(0.8);
        assertThat(product.cells().at("/1/slow_tail/held_up_by_slow_call").asDouble())
                .isGreaterThan(10);
        assertThat(product.cells().at("/2/idle_connections/held").asInt()).isEqualTo(200);
        assertThat(product.cells().at("/2/idle_connections/threads_each").asDouble())
                .isBetween(0.95, 1.1);
        assertThat(Product.findings(product.cells().get(2))).doesNotContain("count-mismatch");
        JsonNode recovery = product.cells().at("/3/recovery");
        assertThat(recovery.get("failed").asDouble())
                .isPositive()
                .isLessThanOrEqualTo(100 * recovery.get("down_seconds").asDouble() + 20);
        assertThat(recovery.has("recovery_seconds")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"harness", "ProviderMain"})
    void aSoakThatCrashesKeepsAllButItsLastSeconds(String victim) throws IOException {
        Product.Running run =
                product.start(product.plan("matrix:\n  path: direct\n  rate: 100\nrounds: 1\nduration: 10m\n"));
        Path totals = product.path("out/journals/cell-000-fork-1-round-1.totals.json");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> Files.exists(totals)
                        && Json.MAPPER.readTree(totals).at("/drivers/0/seconds").asDouble() > 7);

        signal("KILL", victim.equals("harness") ? run.process().toHandle() : run.child(victim));
        assertThat(run.finish().exit()).isNotZero();
        product.run("report", "out").expect(0);

        JsonNode cell = product.cells().get(0);
        assertThat(cell.get("status").asString()).isEqualTo(victim.equals("harness") ? "incomplete" : "failed");
        assertThat(cell.at("/requests/ok").asLong()).isGreaterThan(600);
        assertThat(cell.get("trends").findValuesAsString("figure")).contains("throughput", "provider threads");
        assertThat(product.path("out/report.md")).content().contains("was cut short");
    }
}
