package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** {@code load --pid} against one small service, in which each route has a planted fault. */
@Tag("slow")
class WatchingIT extends EndToEnd {
    private static final Path SERVICE =
            Product.CHECKOUT.resolve("harness/agent/src/test/java/rpcbench/agent/watch/PlantedService.java");

    private String url = "";
    private String pid = "";

    /** What limits a service depends on what else uses its cores. */
    @Tag("alone")
    @Test
    void eachPlantedFaultIsNamedAndAHealthyRouteHasNoLimit() throws IOException {
        startService();

        JsonNode cpu = load("/cpu", "5s", "-c", "16", "--warmup", "2s", "--profile", "--out", "cpu");
        assertThat(evidence(cpu, "provider-cpu")).contains("Stock.price");
        assertThat(cpu.at("/provider/cpu_percent").asDouble()).isPositive();
        assertThat(product.path("cpu/flames/cell-000-service.html")).content().contains("price");
        assertThat(product.path("cpu/report.html")).content().contains("http-worker", "cell-000-service.html");
        assertThat(product.json("cpu/summary.json").at("/cells/0/provider")).isEqualTo(cpu.get("provider"));
        assertThat(product.run("compare", "cpu", "cpu").expect(0).out()).contains("calls/s", "+0.0%");

        JsonNode lock = load("/lock", "2s", "-c", "32");
        assertThat(evidence(lock, "provider-lock")).matches("\\d+ of 16 `http-worker` threads .*Stock.reserve`");
        assertThat(Product.findings(lock)).doesNotContain("provider-workers", "provider-cpu");

        JsonNode dependency = load("/dependency", "2s", "-c", "32");
        assertThat(evidence(dependency, "provider-workers")).startsWith("all 16 `http-worker` threads are busy");
        assertThat(evidence(dependency, "provider-waits")).containsPattern("wait for port \\d+, .*Stock.askSupplier");

        JsonNode pipe = load("/pipe", "2s", "-c", "32");
        assertThat(evidence(pipe, "provider-waits")).contains("native code", "Stock.printLabel");
        assertThat(Product.findings(pipe)).doesNotContain("provider-cpu");

        assertThat(evidence(load("/garbage", "2s", "-c", "8"), "gc")).startsWith("GC pauses take");

        assertThat(Product.findings(load("/healthy", "2s", "--rate", "50")))
                .noneMatch(id -> id.startsWith("provider-") || id.equals("gc"));
    }

    private void startService() throws IOException {
        Product.Running service = product.exec(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-Xmn8m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                SERVICE.toString(),
                "16");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> Files.readString(service.outFile()).endsWith("\n"));
        url = "http://127.0.0.1:" + Files.readString(service.outFile()).strip();
        pid = String.valueOf(service.process().pid());
    }

    private JsonNode load(String route, String duration, String... flags) throws IOException {
        product.run(Stream.concat(
                                Stream.of("load", url + route, "--pid", pid, "-d", duration, "--json", "load.json"),
                                Stream.of(flags))
                        .toArray(String[]::new))
                .expect(0);
        return product.json("load.json");
    }

    private static String evidence(JsonNode measurement, String id) {
        assertThat(Product.findings(measurement)).as("%s", measurement).contains(id);
        return measurement
                .get("findings")
                .valueStream()
                .filter(finding -> finding.get("id").asString().equals(id))
                .map(finding -> finding.get("evidence").asString())
                .findFirst()
                .orElseThrow();
    }
}
