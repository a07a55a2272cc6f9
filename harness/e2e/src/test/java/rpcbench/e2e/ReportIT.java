package rpcbench.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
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
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.wire.Json;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;
import tools.jackson.databind.JsonNode;

/** Reports rebuilt from a stored run, and their page in a real browser. */
class ReportIT extends EndToEnd {
    private static final Path FORMAT_1 = Path.of("src/test/resources/format-1");
    private static final String HOSTILE = "=1+1 </script><img src=x onerror=\"document.title='run'\"> | *x*";

    @Test
    void aRunStoredInTheFirstFormatOpensWithTheSameFigures() throws IOException {
        reopen(FORMAT_1);

        JsonNode then = Json.MAPPER.readTree(FORMAT_1.resolve("summary.json"));
        JsonNode now = product.json("out/summary.json");
        assertThat(now.get("cells")).hasSameSizeAs(then.get("cells"));
        for (int cell = 0; cell < then.get("cells").size(); cell++) {
            for (String field : List.of(
                    "status",
                    "settings",
                    "seconds",
                    "throughput",
                    "requests",
                    "errors",
                    "latency_ms",
                    "throughput_interval",
                    "provider")) {
                assertThat(now.get("cells").get(cell).get(field))
                        .as(field)
                        .isEqualTo(then.get("cells").get(cell).get(field));
            }
        }
        assertThat(now.get("comparisons")).isEqualTo(then.get("comparisons"));

        Files.writeString(product.path("out/trials/cell-000-fork-1-round-1.json"), "{\"cell\": 0, \"for");
        assertThat(product.run("report", "out").expect(2).err()).contains("cell-000-fork-1-round-1.json is damaged");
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
        assertThat(figures("", product.cells())).hasSizeGreaterThan(20).containsAllEntriesOf(then);
        assertThat(product.path("out/report.md")).content(UTF_8).contains(said);
    }

    @Test
    void aRestartThatOutlastsItsTrialIsNotRankedByTheFewFailuresThatWereSeen() throws IOException {
        reopen(FORMAT_1.resolveSibling("format-1-studies"));
        assertThat(product.path("out/report.md")).content(UTF_8).contains("Calls that failed after the provider");
        Path trial = product.path("out/trials/cell-001-fork-1-round-1.json");
        Files.writeString(
                trial, Files.readString(trial).replaceFirst("\"ready_seconds\":[0-9.]+", "\"ready_seconds\":13"));

        product.run("report", "out").expect(0);

        assertThat(product.path("out/report.md"))
                .content(UTF_8)
                .contains("ended before the clients were seen to recover", "at least 0")
                .doesNotContain("Calls that failed after the provider");
    }

    @Test
    void usersTextStaysTextInMarkdownAndCsv() throws IOException {
        rebuildWithCells(2);
        assertThat(product.path("out/report.md")).content().doesNotContain("<img", "</script>", " | *x*");
        try (CSVParser csv = CSVParser.parse(
                product.path("out/summary.csv"),
                UTF_8,
                CSVFormat.RFC4180.builder().setHeader().get())) {
            assertThat(csv.getRecords())
                    .hasSize(2)
                    .allMatch(row -> row.get("provider-jvm").equals("'" + HOSTILE)
                            && Double.parseDouble(row.get("throughput")) > 0);
        }
    }

    @Test
    void thePageDrawsTwoHundredCellsOfflineOnAPhoneAndInTheDark() throws IOException {
        Product.require("chromium", "chromedriver");
        rebuildWithCells(200);
        ChromeDriver browser = browser();
        try {
            browser.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", 375, "height", 700, "deviceScaleFactor", 2, "mobile", true));
            browser.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
            browser.get(product.path("out/report.html").toUri().toString());

            assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
            assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
                    .isEqualTo(0L);
            assertThat(browser.findElement(By.tagName("h1")).getText()).isEqualTo(HOSTILE);
            assertThat(browser.findElements(By.tagName("img"))).isEmpty();
            assertThat(browser.findElement(By.id("answer")).getText()).contains("calls/s");
            for (String chart : List.of("throughput", "tail", "rising-load", "split", "timeline")) {
                assertThat(browser.findElements(By.cssSelector("#" + chart + " svg path")))
                        .as(chart)
                        .hasSizeGreaterThan(5);
            }
            assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
                    .isEqualTo(375L);
            assertThat(browser.findElement(By.tagName("body")).getCssValue("background-color"))
                    .isEqualTo("rgba(18, 22, 28, 1)");
            assertThat(browser.findElements(By.cssSelector("#cells tbody tr"))).hasSize(200);

            browser.findElement(By.id("all")).click();
            WebElement bars = browser.findElement(By.cssSelector("#throughput .chart"));
            assertThat(bars.getSize().getHeight()).isGreaterThan(200 * 30);
            assertThat(bars.findElements(By.tagName("text"))).hasSizeGreaterThan(200);
        } finally {
            browser.quit();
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
        product.run("report", "out").expect(0);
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

    /** Gives every cell the trials of the stored run's first cell. */
    private void rebuildWithCells(int count) throws IOException {
        Run stored = RunFolder.existing(FORMAT_1).read();
        RunHeader old = stored.header();
        Plan plan = old.plan();
        List<Settings> cells = IntStream.range(0, count)
                .mapToObj(cell -> plan.cells()
                        .get(0)
                        .with(Keys.PROVIDER_JVM, HOSTILE)
                        .with(Keys.WORKERS, 1 + cell / 4)
                        .with(Keys.CONCURRENCY, 10 << (cell % 4)))
                .toList();
        RunFolder folder = RunFolder.fresh(product.path("out"));
        Plan large = new Plan(
                HOSTILE,
                cells,
                List.of(),
                plan.forks(),
                plan.rounds(),
                plan.duration(),
                null,
                null,
                plan.warmupCap(),
                1,
                plan.hosts());
        folder.save(new RunHeader(
                old.format(),
                old.started(),
                HOSTILE,
                old.commit(),
                old.libraries(),
                large,
                old.profiles(),
                false,
                old.hosts()));
        stored.launches().forEach(folder::save);
        stored.trials().stream()
                .filter(trial -> trial.cell() == 0)
                .forEach(trial -> IntStream.range(0, count)
                        .forEach(cell -> folder.save(new TrialRecord(
                                cell,
                                trial.fork(),
                                trial.round(),
                                trial.launch(),
                                trial.startMillis(),
                                null,
                                trial.drivers(),
                                trial.ticks(),
                                trial.processes(),
                                trial.hosts()))));
        product.run("report", "out").expect(0);
    }

    private ChromeDriver browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Product.find("chromium").orElseThrow().toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + product.path("browser"));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING"));
        return new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                Product.find("chromedriver").orElseThrow().toFile())
                        .build(),
                options);
    }
}
