package rpcbench.load.saved;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Keys;
import rpcbench.model.ImportedResult;
import rpcbench.model.LoadResult;

/** The files are what real ab and wrk printed for a server that failed on a fixed schedule. */
class SavedResultTest {
    private static final Path CAPTURED = Path.of("src/test/resources/saved");

    @TempDir
    private Path folder;

    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "ab-plain, 2000, {}, 4482.77, ''",
        "ab-non-2xx, 300, {status=100}, 1199.41, ''",
        "ab-resets, 360, {reset=40}, 1470.40, ''",
        "ab-varied, 400, {}, 1593.34, differed in length",
        "ab-interrupted, 1551, {}, 1560.45, ''",
        "wrk-non-2xx, 5450, {status=1816}, 2720.76, ''",
        "wrk-resets, 6316, {reset=702}, 3157.38, ''",
        "wrk-timeouts, 4223, {timeout=9}, 1407.01, ''",
        "wrk-interrupted, 1740, {}, 1738.79, interrupted after 1.00 s"
    })
    void onlyGoodRepliesCountTowardsThroughput(String name, long ok, String errors, double throughput, String note)
            throws IOException {
        LoadResult result = only(captured(name)).result();

        assertThat(result.ok()).isEqualTo(ok);
        assertThat(result.errors()).hasToString(errors);
        assertThat(result.throughput()).isCloseTo(throughput, within(0.01));
        assertThat(String.join("", result.stated().notes()))
                .contains(note)
                .matches(text -> text.isEmpty() == note.isEmpty());
    }

    @Test
    void resultsAreFoundAmongPromptsAndNotes() throws IOException {
        String pasted = "Notes: Requests per second: 500 was the goal\n$ ab -H 'Authorization: x' ...\n"
                + captured("ab-plain").replace("4482.77", "4,482.77").replace(" 2000\n", " 2,000\n")
                + captured("ab-aborted") + "```\n" + captured("wrk-non-2xx").replaceAll("(?m)^", "> ")
                + "```\nRequests/sec: 900 before the fix\n"
                + captured("wrk-resets").replaceFirst("(?s).*Req/Sec[^\n]*", "") + "Requests/sec:  1 200.50\n";

        List<SavedResult> results = read(pasted.replace("\n", "\r\n"));

        assertThat(results)
                .extracting(saved -> Math.round(saved.result().throughput()))
                .containsExactly(4483L, 2721L, 3157L, 1201L);
        assertThat(results.get(0).settings())
                .hasToString(
                        "target=http://127.0.0.1:18099/plain?token=REDACTED driver=ab concurrency=10 keep-alive=true");
        assertThat(results.get(0).result().stated().latencyMs())
                .containsOnly(
                        entry("min", 2.0),
                        entry("mean", 2.231),
                        entry("p50", 2.0),
                        entry("p90", 2.0),
                        entry("p95", 2.0),
                        entry("p99", 3.0),
                        entry("max", 4.0));
        assertThat(results.get(2).settings()).hasToString("driver=wrk");
        assertThat(results.get(3).result().stated())
                .matches(bare -> !bare.counted()
                        && bare.seconds() == null
                        && bare.latencyMs().isEmpty());
        assertThat(warnings).singleElement().asString().contains("ab gave up");
    }

    @Test
    void everyUnitOfWrkIsRead() throws IOException {
        ImportedResult stated = only("""
                    Latency   635.91us    0.89ms   1.50m    93.69%
                     99%    1.20s
                  22,464,657 requests in 1.50h, 17.76GB read
                Transfer/sec:      1.50MB
                """).result().stated();

        assertThat(stated.latencyMs())
                .containsOnly(entry("mean", 0.63591), entry("max", 90_000.0), entry("p99", 1200.0));
        assertThat(stated.seconds()).isEqualTo(5400);
        assertThat(stated.throughput()).isEqualTo(22_464_657 / 5400.0);
        assertThat(stated.bytesPerSecond()).isEqualTo(1.5 * (1 << 20));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Latency 1.00s 1.00s 5.00s 60.00%;9000 requests in 3.00ms, 1MB read | does not fit in its length",
                "Time taken for tests: 2.000 seconds;Complete requests: 900;Requests per second: 45 | make 450/s",
                "90 requests in 9.00s, 1KB read;Socket errors: timeout 30 | line 2 seems to count failures",
                "Running 30s test @ http://a.test/;29700 requests in 5124095576.02h, 3MB read;Requests/sec: 0.00 | a test of 30",
                "Running 30s test @ http://a.test/;29700 requests in 1.01h, 3MB read;Requests/sec: 8.18 | a test of 30",
                "29700 requests in 5124095576.02h, 3MB read | rate of 0",
                "Latency 20.10ms 4.00ms 90.00ms 80.00%;Requests/sec: 0.00 | rate of 0",
                "Time taken for tests: 18446744073.709 seconds;Complete requests: 900;Requests per second: 0.00 | rate of 0",
                "Concurrency Level: 10;Requests per second: 4.48;Time per request: 2.231 [ms] (mean) | make 4,482/s",
                "some notes | no ab or wrk result",
                "Complete requests: 100 | no ab or wrk result",
                "Time taken for tests: 1,234 seconds;Complete requests: 10 | :1: \"1,234\" is ambiguous",
                "Non-2xx responses: 5;Requests per second: 10.00 [#/sec] (mean) | does not say of how many"
            })
    void textThatGivesNoSafeFigureIsRefused(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aLengthThatWrkRoundedAndARunWithNoReplyAreNoContradiction() throws IOException {
        assertThat(only("Running 1m test @ http://a.test/\n890 requests in 1.48m, 1MB read")
                        .result()
                        .ok())
                .isEqualTo(890);
        assertThat(only("Running 5s test @ http://a.test/\n0 requests in 5.01s, 0.00B read\nRequests/sec: 0.00")
                        .result()
                        .ok())
                .isZero();
    }

    @Test
    void wrk2GivesItsCorrectedLatenciesAndItsRate() throws IOException {
        SavedResult saved = only("""
                $ wrk2 -t2 -c8 -d30s -R 2k -U http://127.0.0.1:8080/
                Running 30s test @ http://127.0.0.1:8080/
                    Latency    12.00ms   30.00ms 300.00ms   95.00%
                  Latency Distribution (HdrHistogram - Recorded Latency)
                 50.000%    3.00ms
                 99.000%  250.00ms
                  Latency Distribution (HdrHistogram - Uncorrected Latency (measured without taking delayed starts into account))
                 50.000%    1.00ms
                 99.000%    2.00ms
                 99.900%    4.00ms
                  60000 requests in 30.00s, 6.00MB read
                Requests/sec:   2000.00
                """);

        assertThat(saved.settings().text(Keys.RATE)).isEqualTo("2000");
        assertThat(saved.result().stated().latencyMs())
                .containsOnly(entry("mean", 12.0), entry("p50", 3.0), entry("p99", 250.0), entry("max", 300.0));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "90 requests in 9.00s, 1KB read;Socket errors: connect 0, read 0, write 0, timeout 90;Non-2xx or 3xx responses: 90 | 0 | {status=90}",
                "**90** requests in 9.00s, 1KB read;Socket errors: connect 0, read 0, write 0, timeout `30` | 60 | {timeout=30}",
                "// Time taken for tests: 9.000 seconds;// Complete requests: 90;/* Non-2xx responses: 5 */ | 85 | {status=5}"
            })
    void eachRequestIsCountedOnceHoweverTheTextIsMarkedUp(String lines, long ok, String errors) throws IOException {
        LoadResult result = only(lines.replace(';', '\n')).result();

        assertThat(result.ok()).isEqualTo(ok);
        assertThat(result.errors()).hasToString(errors);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.00us", "5.00ms", "2.00s"})
    void aPercentileThatIsOutOfOrderIsLeftOutWithANote(String p99) throws IOException {
        ImportedResult result = only("Latency 3.00ms 1.00ms 40.00ms 70.00%\n90% 7.00ms\n99% " + p99
                        + "\nRequests/sec: 10.00")
                .result()
                .stated();

        assertThat(result.latencyMs()).containsOnlyKeys("mean", "p90", "max");
        assertThat(result.notes()).anyMatch(note -> note.contains("its p99"));
    }

    @Test
    void aResultThatContradictsItselfIsLeftOutAndTheOthersAreKept() throws IOException {
        assertThat(read(captured("ab-plain").replace("4482.77", "44") + captured("wrk-resets")))
                .hasSize(1);
        assertThat(warnings).singleElement().asString().contains("left out", "2,000 requests");
    }

    @Test
    void aConsumersAbOutputIsCountedTheSameWhenRunAndWhenImported() throws IOException {
        String output = """
                Document Path:          /consumer/stressTest/string1k
                Document Length:        4 bytes
                Time taken for tests:   1.000 seconds
                Complete requests:      100
                Failed requests:        23
                   (Connect: 3, Receive: 0, Length: 20, Exceptions: 0)
                Non-2xx responses:      10
                """;
        LoadResult imported = only(output).result();

        assertThat(AbSummary.ofConsumer(output).ok()).isEqualTo(imported.ok()).isEqualTo(80);
        assertThat(AbSummary.ofConsumer(output).errors())
                .isEqualTo(imported.errors())
                .containsOnly(
                        entry(FailureKind.STATUS, 10L), entry(FailureKind.RESET, 10L), entry(FailureKind.REFUSED, 3L));
    }

    private SavedResult only(String text) throws IOException {
        List<SavedResult> results = read(text);
        assertThat(results).hasSize(1);
        return results.get(0);
    }

    private List<SavedResult> read(String text) throws IOException {
        return SavedResult.read(Files.writeString(folder.resolve("saved.txt"), text), "saved.txt", warnings::add);
    }

    private static String captured(String name) throws IOException {
        return Files.readString(CAPTURED.resolve(name + ".txt"));
    }
}
