package rpcbench.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Saved output, through to the reports. */
class ImportIT extends EndToEnd {
    private static final Path CAPTURED = Product.CHECKOUT.resolve("harness/load/src/test/resources/saved");

    @Test
    void whatTheTextLacksIsAbsentFromTheReports() throws IOException {
        Files.writeString(product.path("rate.txt"), "Requests/sec: 12.50\n");

        product.run(
                        "import",
                        captured("wrk-resets"),
                        "rate.txt",
                        captured("ab-plain"),
                        "--out",
                        "out",
                        "--set",
                        "server=hsha")
                .expect(0);

        JsonNode wrk = product.cells().get(0);
        assertThat(wrk.get("latency_ms").propertyNames()).containsExactly("mean", "max");
        assertThat(wrk.get("errors")).hasToString("{\"reset\":702}");
        assertThat(wrk.at("/settings/server").asString()).isEqualTo("hsha");
        assertThat(product.cells().get(1).propertyNames())
                .contains("throughput")
                .doesNotContain("seconds", "requests", "errors", "latency_ms", "provider", "consumer");
        assertThat(product.cells())
                .allMatch(cell -> cell.get("status").asString().equals("ok"));
        Stream.of("report.html", "report.md", "summary.csv", "summary.json")
                .forEach(name ->
                        assertThat(product.path("out/" + name)).content(UTF_8).doesNotContain("token=abc"));
        assertThat(product.path("out/report.md")).content(UTF_8).doesNotContain("NaN");
        product.run("import", "brisk", "--out", "none").expect(2);
        assertThat(product.path("none")).doesNotExist();
    }

    @Test
    void twoSingleResultsAreUndecidedHoweverFarApartAndALargeLossFailsTheBuild() throws IOException {
        product.run("import", captured("wrk-resets"), "--out", "fast").expect(0);
        Files.writeString(product.path("slow.txt"), "Requests/sec: 12.50\n");
        product.run("import", "slow.txt", "--out", "slow").expect(0);

        assertThat(product.run("compare", "fast", "slow").expect(1).out())
                .contains("-99.6%", "In 1 of 1 cell the result is undecided")
                .doesNotContain("shows no regression");
    }

    @Test
    void filesOfTheSameNameAreToldApartByTheirFolders() throws IOException {
        for (String folder : List.of("before", "after")) {
            Files.writeString(Files.createDirectory(product.path(folder)).resolve("wrk.txt"), "Requests/sec: 12.50\n");
        }
        Files.writeString(product.path("other.txt"), "Requests/sec: 12.50\n");

        product.run("import", "before/wrk.txt", "./after/wrk.txt", "other.txt", "--out", "out")
                .expect(0);

        assertThat(product.cells())
                .extracting(cell -> cell.get("label").asString())
                .containsExactly("before/wrk.txt:1", "after/wrk.txt:1", "other.txt:1");
    }

    @Test
    void ratesThatHeldTogetherAreAddedAndUnequalLengthsAreFlagged() throws IOException {
        product.run("import", captured("wrk-resets"), captured("wrk-non-2xx"), "--together", "--out", "out")
                .expect(0);
        product.run("import", captured("wrk-resets"), captured("wrk-interrupted"), "--together", "--out", "unequal")
                .expect(0);

        JsonNode total = product.cells().get(0);
        assertThat(total.get("throughput").asDouble()).isCloseTo(3157.38 + 2720.76, within(0.1));
        assertThat(total.get("latency_ms").propertyNames()).containsExactly("mean", "max");
        assertThat(Product.findings(total)).isEmpty();
        JsonNode unequal = product.json("unequal/summary.json").at("/cells/0");
        assertThat(unequal.get("throughput").asDouble()).isCloseTo((6316 + 1740) / 2.0, within(2.0));
        assertThat(Product.findings(unequal)).containsExactly("unequal-windows");
    }

    private static String captured(String name) {
        return CAPTURED.resolve(name + ".txt").toString();
    }
}
