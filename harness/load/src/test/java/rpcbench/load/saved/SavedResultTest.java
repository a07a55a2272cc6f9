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
import rpcbench.model.ImportedResult;
import rpcbench.model.LoadResult;
import rpcbench.wire.BadInputException;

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
                    Latency   635.91us    0.89ms   1.20s    93.69%
                     99%    1.50m
                  22,464,657 requests in 1.50h, 17.76GB read
                Transfer/sec:      1.50MB
                """).result().stated();

        assertThat(stated.latencyMs())
                .containsOnly(entry("mean", 0.63591), entry("max", 1200.0), entry("p99", 90_000.0));
        assertThat(stated.seconds()).isEqualTo(5400);
        assertThat(stated.throughput()).isEqualTo(22_464_657 / 5400.0);
        assertThat(stated.bytesPerSecond()).isEqualTo(1.5 * (1 << 20));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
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
