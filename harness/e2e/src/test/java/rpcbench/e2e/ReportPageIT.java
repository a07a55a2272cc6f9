package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The report's page, used as a reader would. All the tests share one real browser. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReportPageIT {
    private static final int DESKTOP = 1280;
    private static final int PHONE = 375;

    /** A4 at 96 dots an inch, less margins of a centimetre. */
    private static final int PAPER = 718;

    private Path folder;
    private ChromeDriver browser;

    @BeforeAll
    void startBrowser(@TempDir Path folder) {
        Product.require("chromium", "chromedriver");
        this.folder = folder;
        LargeRun.writeReports(12, folder.resolve("small"));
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
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + folder.resolve("browser"));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING"));
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                Product.find("chromedriver").orElseThrow().toFile())
                        .build(),
                options);
    }

    @AfterEach
    void thePageLoggedNoProblem() {
        assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    }

    @AfterAll
    void quitBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @Test
    void aTableSortsByValueBothWaysAndFilters() {
        open("small", DESKTOP, "light");
        WebElement heading = find("#cells th:nth-child(2) button");

        heading.click();
        assertThat(throughputs()).hasSize(12).isSortedAccordingTo(Comparator.reverseOrder());
        heading.click();
        assertThat(throughputs()).isSorted();
        assertThat(throughputs().get(0)).isLessThan(throughputs().get(11));

        find("#cells input[type=search]").sendKeys("WORKERS=2 -concurrency=80");
        assertThat(texts("#cells tbody tr:not([hidden]) td:first-child"))
                .hasSize(3)
                .allMatch(label -> label.contains("workers=2") && !label.contains("concurrency=80"));
        assertThat(find("#cells [role=status]").getText()).contains("3 of 12 rows");
    }

    @Test
    void findingsAndTermsLinkToTheirExplanation() {
        open("small", DESKTOP, "light");
        assertThat(
                        browser.executeScript(
                                "return [...document.querySelectorAll('a[href^=\"#\"]')].filter(a => !document.getElementById(a.hash.slice(1))).length"))
                .isEqualTo(0L);

        WebElement finding = find("#cells td a[href^='#finding-']");
        finding.click();
        assertThat(find(":target").getText()).startsWith(finding.getText()).contains("Advice:");

        for (String term : List.of("cell", "round", "closed-loop")) {
            find("a[href='#term-" + term + "']").click();
            assertThat(find(":target dt").getText()).isEqualTo(term.replace('-', ' '));
            assertThat(find(":target dd").getText()).hasSizeGreaterThan(40);
        }
    }

    @Test
    void anyTwoCellsStandSideBySideAndAnyCellCanJoinTheLatencyChart() {
        open("small", DESKTOP, "light");
        find("#left option[value='0']").click();
        find("#right option[value='4']").click();

        assertThat(texts("#side-by-side tbody tr:first-child td")).containsExactly("workers", "1", "2", "");
        List<Double> rates = texts("#side-by-side tbody tr:nth-child(2) td.number").stream()
                .map(ReportPageIT::number)
                .toList();
        assertThat(rates.get(2)).isCloseTo(rates.get(0) / rates.get(1), withinPercentage(1));

        assertThat(series("tail")).isEqualTo(8);
        find("#tail .legend label:last-child input").click();
        assertThat(series("tail")).isEqualTo(9);
    }

    @Test
    void backKeepsTheSelectorInStepWithItsCharts() {
        open("small", DESKTOP, "light");
        find("#question option[value='1']").click();
        List<String> chosen = texts("#tail .legend label");
        assertThat(chosen).hasSize(3);

        browser.get("about:blank");
        browser.navigate().back();
        assertThat(find("#question").getDomProperty("value")).isEqualTo("1");
        assertThat(texts("#tail .legend label")).isEqualTo(chosen);

        browser.navigate().refresh();
        assertThat(find("#question").getDomProperty("value")).isEqualTo("1");
        assertThat(texts("#tail .legend label")).isEqualTo(chosen);
    }

    @Test
    void aChartIsSavedAsALightPictureEvenFromADarkPage() throws IOException {
        open("small", DESKTOP, "dark");
        Path downloads = Files.createDirectory(folder.resolve("downloads"));
        browser.executeCdpCommand(
                "Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", downloads.toString()));

        find("#throughput > button").click();

        await().atMost(Duration.ofMinutes(1)).until(() -> pictures(downloads).size() == 1);
        BufferedImage picture = ImageIO.read(pictures(downloads).get(0).toFile());
        int[] pixels = picture.getRGB(0, 0, picture.getWidth(), picture.getHeight(), null, 0, picture.getWidth());
        assertThat(pixels[0]).as("white").isEqualTo(0xffffffff);
        assertThat(Arrays.stream(pixels)
                        .filter(pixel -> pixel == 0xffa3c1ee || pixel == 0xff2563c4)
                        .count())
                .as("the light colours of plain and of recommended bars")
                .isGreaterThan(10_000);
    }

    @Test
    void aLongLabelIsWholeOnAPhoneAndASavedPictureNamesItsConditions() {
        open(Product.CHECKOUT.resolve("results/dubbo-models").toString(), PHONE, "light");
        assertThat(String.join(" ", texts("#throughput svg text")))
                .containsPattern("dubbo-pool=cached\\s+queue=\\d+\\s+hessian2")
                .doesNotContain("...");

        find("#question option[value='1']").click();
        browser.executeScript("""
                window.drawn = [];
                const fill = CanvasRenderingContext2D.prototype.fillText;
                CanvasRenderingContext2D.prototype.fillText = function (...given) {
                    window.drawn.push(given[0]);
                    fill.apply(this, given);
                };
                HTMLAnchorElement.prototype.click = () => {};""");
        find("#throughput > button").click();
        assertThat(strings("return window.drawn"))
                .anyMatch(text -> text.contains("concurrency 32") && text.contains("workload sleep:5ms"));
    }

    @Test
    void aWarmUpThatRanFlatOutDoesNotSetTheTimelinesScale() {
        open(Product.CHECKOUT.resolve("results/slow-tail").toString(), DESKTOP, "light");

        // The measured rate is 50 calls a second.
        assertThat(number(strings("""
                        const chart = echarts.getInstanceByDom(document.querySelector('#timeline .plot'));
                        return [chart.convertFromPixel({yAxisIndex: 0}, 32)]""").get(0))).isBetween(50.0, 150.0);
    }

    @Test
    void onPaperNothingIsCutOffOrFolded() {
        open("small", DESKTOP, "light");
        browser.executeScript("dispatchEvent(new Event('beforeprint'))");
        // A browser does not run the page's scripts when it lays the page out for paper.
        browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", "print"));
        browser.executeScript("document.querySelector('main').style.width = '" + PAPER + "px'");

        assertThat(browser.findElements(By.cssSelector("details.reference:not([open])")))
                .isEmpty();
        assertThat(cutOff()).isEmpty();
        assertThat(find("#cells tbody tr").getCssValue("display")).isEqualTo("table-row");
    }

    @Tag("slow")
    @Test
    void twoHundredCellsAreDrawnOfflineOnAPhoneAndInTheDark() {
        LargeRun.writeReports(200, folder.resolve("large"));
        open("large", PHONE, "dark");

        assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
        assertThat(find("h1").getText()).isEqualTo(LargeRun.HOSTILE);
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();
        assertThat(find("#answer").getText()).contains("calls/s");
        for (String chart : List.of("throughput", "tail", "rising-load", "split", "timeline")) {
            assertThat(count("#" + chart + " svg path")).as(chart).isGreaterThan(5);
        }
        assertThat(find("body").getCssValue("background-color")).isEqualTo("rgba(18, 22, 28, 1)");
        assertThat(count("#cells tbody tr")).isEqualTo(200);

        find("#all").click();
        assertThat(find("#throughput .plot").getSize().getHeight()).isGreaterThan(200 * 30);
        assertThat(count("#throughput text")).isGreaterThan(200);

        browser.executeScript("document.querySelectorAll('details.reference').forEach(details => details.open = true)");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(cutOff()).isEmpty());
        assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
                .isEqualTo((long) PHONE);
    }

    private void open(String run, int width, String scheme) {
        browser.get("about:blank");
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", width == PHONE));
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of(
                        "media",
                        "screen",
                        "features",
                        List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        browser.get(folder.resolve(run).resolve("report.html").toUri().toString());
    }

    /** The start of each table cell, chart and piece of code that reaches past the edge of the page. */
    private List<String> cutOff() {
        return strings("""
                const edge = document.querySelector('main').getBoundingClientRect().right;
                return [...document.querySelectorAll('td, th, svg, pre')]
                    .filter(each => each.getBoundingClientRect().right > edge + 1)
                    .map(each => each.tagName + ' ' + each.textContent.slice(0, 40))""");
    }

    private List<Double> throughputs() {
        return texts("#cells tbody td:nth-child(2)").stream()
                .map(ReportPageIT::number)
                .toList();
    }

    private int series(String chart) {
        return strings("return echarts.getInstanceByDom(document.querySelector('#" + chart
                        + " .plot')).getOption().series.map(each => each.name)")
                .size();
    }

    private int count(String selector) {
        return texts(selector).size();
    }

    private List<String> texts(String selector) {
        return strings("return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector);
    }

    private List<String> strings(String script, Object... arguments) {
        return ((List<?>) browser.executeScript(script, arguments))
                .stream().map(String::valueOf).toList();
    }

    private WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static double number(String text) {
        return Double.parseDouble(text.replaceAll("[^\\d.]", ""));
    }

    private static List<Path> pictures(Path downloads) throws IOException {
        try (Stream<Path> files = Files.list(downloads)) {
            return files.filter(file -> file.toString().endsWith(".png")).toList();
        }
    }
}
