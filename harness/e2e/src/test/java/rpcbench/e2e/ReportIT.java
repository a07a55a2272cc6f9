package rpcbench.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.cli.Goals;
import rpcbench.core.Json;
import rpcbench.model.RunFolder;
import rpcbench.report.Reports;
import tools.jackson.databind.JsonNode;

/** Reports rebuilt from a stored run. */
class ReportIT extends EndToEnd {
    private static final Path FORMAT_1 = Path.of("src/test/resources/format-1");

    @Test
    void aRunStoredInTheFirstFormatOpensWithTheSameFigures() throws IOException {
        reopen(FORMAT_1);
        assertThat(product.run("report", "out").expect(0).out()).contains("calls/s", "Report: ");

        JsonNode then = Json.MAPPER.readTree(FORMAT_1.resolve("summary.json"));
        JsonNode now = product.json("out/summary.json");
        assertThat(now.get("cells")).hasSameSizeAs(then.get("cells"));
        for (int cell = 0; cell < then.get("cells").size(); cell++) {
            // A cell gains the keys that came later, with their defaults.
            assertThat(figures("", now.get("cells").get(cell).get("settings")))
                    .containsAllEntriesOf(
                            figures("", then.get("cells").get(cell).get("settings")));
            for (String field :
                    List.of("status", "seconds", "throughput", "requests", "errors", "latency_ms", "provider")) {
                assertThat(now.get("cells").get(cell).get(field))
                        .as(field)
                        .isEqualTo(then.get("cells").get(cell).get(field));
            }
        }
        // An interval is not stored. Today's model of the noise estimates it from the stored trials.
        assertThat(now.at("/cells/0/throughput_interval/0").asDouble()).isCloseTo(3121.9, within(0.1));
        assertThat(now.at("/cells/0/throughput_interval/1").asDouble()).isCloseTo(3837.6, within(0.1));
        for (String field : List.of("a", "b", "verdict")) {
            assertThat(now.get("comparisons").findValues(field))
                    .as(field)
                    .isEqualTo(then.get("comparisons").findValues(field));
        }
        now.get("comparisons").forEach(pair -> {
            double a = now.get("cells")
                    .get(pair.get("a").asInt())
                    .get("throughput")
                    .asDouble();
            double b = now.get("cells")
                    .get(pair.get("b").asInt())
                    .get("throughput")
                    .asDouble();
            assertThat(pair.path("ratio").asDouble(0)).isCloseTo(b == 0 ? 0 : a / b, within(1e-9));
        });

        Files.writeString(product.path("out/trials/cell-000-fork-1-round-1.json"), "{\"cell\": 0, \"for");
        assertThat(product.run("report", "out").expect(0).err()).contains("cell-000-fork-1-round-1.json is damaged");
        assertThat(product.cells().get(0).get("status").asString()).isEqualTo("incomplete");
    }

    @ParameterizedTest
    @CsvSource({
        "capacity, the generator gave out first",
        "import, imported from saved output",
        "studies, Memory for each idle connection",
        "cut-short, was cut short"
    })
    void everyOtherKindOfRunInTheFirstFormatKeepsEachFigure(String kind, String said) throws IOException {
        Path stored = FORMAT_1.resolveSibling("format-1-" + kind);

        reopen(stored);

        Map<String, JsonNode> then =
                figures("", Json.MAPPER.readTree(stored.resolve("summary.json")).get("cells"));
        // That run stored a p99 interval of 0.113 to 119 ms, which is too wide to report.
        then.keySet().removeIf(pointer -> kind.equals("studies") && pointer.contains("/p99_interval/"));
        // This field said the opposite of its name, and the changelog has its replacement.
        then.keySet().removeIf(pointer -> pointer.endsWith("/steady"));
        assertThat(figures("", product.cells())).hasSizeGreaterThan(20).containsAllEntriesOf(then);
        assertThat(product.path("out/report.md")).content(UTF_8).contains(said);
    }

    @Test
    void aRunStoredInTheSecondFormatKeepsEachFigure() throws IOException {
        Path stored = FORMAT_1.resolveSibling("format-2");

        reopen(stored);

        assertThat(figures("", product.cells()))
                .hasSizeGreaterThan(20)
                .containsAllEntriesOf(figures(
                        "", Json.MAPPER.readTree(stored.resolve("summary.json")).get("cells")));
    }

    /** These reports apply their goal's rules to the trials again, so a change of a rule could change an old answer. */
    @ParameterizedTest
    @CsvSource({
        "tune, Each instance may then open 128 connections",
        "tune-keep, Keep what you have: no larger pool or heap would lift its limit",
        "versus, REGRESSION: throughput changed by -10.4%",
        "rehearse, A new instance fails 165 calls"
    })
    void aStoredRunOfTheOrderServiceKeepsItsAnswer(String kind, String said) throws IOException {
        try (FileSystem stored = FileSystems.newFileSystem(FORMAT_1.resolveSibling("format-2-" + kind + ".zip"))) {
            reopen(stored.getPath("/"));

            assertThat(figures("", product.json("out/summary.json")))
                    .containsAllEntriesOf(figures("", Json.MAPPER.readTree(stored.getPath("summary.json"))));
            assertThat(product.path("out/report.md")).content(UTF_8).contains(said);
        }
    }

    @Test
    void aRestartThatOutlastsItsTrialIsNotRankedByTheFewFailuresThatWereSeen() throws IOException {
        reopen(FORMAT_1.resolveSibling("format-1-studies"));
        assertThat(product.path("out/report.md")).content(UTF_8).contains("Calls that failed after the provider");
        Path trial = product.path("out/trials/cell-001-fork-1-round-1.json");
        Files.writeString(
                trial, Files.readString(trial).replaceFirst("\"ready_seconds\":[0-9.]+", "\"ready_seconds\":13"));

        rebuild();

        assertThat(product.path("out/report.md"))
                .content(UTF_8)
                .contains("ended before the clients were seen to recover", "at least 0")
                .doesNotContain("Calls that failed after the provider");
    }

    @Test
    void usersTextStaysTextInMarkdownAndCsv() throws IOException {
        LargeRun.writeReports(2, product.path("out"));
        assertThat(product.path("out/report.md")).content().doesNotContain("<img", "</script>", " | *x*");
        try (CSVParser csv = CSVParser.parse(
                product.path("out/summary.csv"),
                UTF_8,
                CSVFormat.RFC4180.builder().setHeader().get())) {
            assertThat(csv.getRecords())
                    .hasSize(2)
                    .allMatch(row -> row.get("provider-jvm").equals("'" + LargeRun.HOSTILE)
                            && Double.parseDouble(row.get("throughput")) > 0);
        }
    }

    private void reopen(Path stored) throws IOException {
        try (Stream<Path> files = Files.walk(stored)) {
            for (Path file : files.toList()) {
                Files.copy(
                        file,
                        product.path("out").resolve(stored.relativize(file).toString()));
            }
        }
        rebuild();
    }

    private void rebuild() {
        RunFolder folder = RunFolder.existing(product.path("out"));
        Reports.files(Goals.report(folder.read())).forEach(folder::write);
    }

    /** Every number and truth value, by its pointer. Wording is free to change. */
    private static Map<String, JsonNode> figures(String pointer, JsonNode json) {
        Map<String, JsonNode> figures =
                new HashMap<>(json.isNumber() || json.isBoolean() ? Map.of(pointer, json) : Map.of());
        json.forEachEntry((name, value) -> figures.putAll(figures(pointer + "/" + name, value)));
        IntStream.range(0, json.isArray() ? json.size() : 0)
                .forEach(index -> figures.putAll(figures(pointer + "/" + index, json.get(index))));
        return figures;
    }
}
