package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.core.settings.Settings;
import rpcbench.load.Driver;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;

/** Real ab and wrk against a server whose every reply is known. */
class ToolOutputIT {
    @TempDir
    Path scratch;

    /** ab judges every reply by the length of the first, so each kind gets a turn at being first. */
    @ParameterizedTest
    @ValueSource(ints = {0, 8, 9})
    void abCountsOnlyRealSuccessesWhateverTheFirstReplyIs(int offset) throws IOException {
        LoadResult result = drive("ab", null, 100, request -> switch ((request + offset) % 10) {
            case 8 -> ScriptedServer.REFUSED;
            case 9 -> offset == 8 ? ScriptedServer.REFUSED : "";
            default -> ScriptedServer.TRUE;
        });
        assertThat(result.ok()).isEqualTo(80);
        assertThat(result.errors())
                .isEqualTo(
                        offset == 8
                                ? Map.of(FailureKind.STATUS, 20L)
                                : Map.of(FailureKind.STATUS, 10L, FailureKind.RESET, 10L));
    }

    @Test
    void absLatenciesKeepTheirFractionsAndTheirTail() throws IOException {
        Histogram latency = drive("ab", null, 300, request -> {
                    Threads.sleep(Duration.ofMillis(request == 150 ? 400 : 0));
                    return ScriptedServer.TRUE;
                })
                .latency()
                .histogram();
        assertThat(latency.getTotalCount()).isEqualTo(300);
        assertThat(latency.getMinValue()).isPositive();
        assertThat(latency.getCountBetweenValues(200_000_000, latency.getMaxValue()))
                .isEqualTo(1);
    }

    @Test
    void wrksRateLeavesOutErrorStatuses() throws IOException {
        LoadResult result = drive(
                "wrk",
                Duration.ofSeconds(1),
                null,
                request -> request % 2 == 0 ? ScriptedServer.TRUE : ScriptedServer.REFUSED);
        assertThat(result.ok()).isPositive().isCloseTo(result.errors().get(FailureKind.STATUS), within(1L));
        assertThat(result.throughput()).isEqualTo(result.ok() / result.seconds());
    }

    private LoadResult drive(String tool, Duration window, Integer requests, IntFunction<String> replies)
            throws IOException {
        Product.require(tool);
        Settings settings = Settings.of(Map.of("driver", tool, "concurrency", 1, "keep-alive", false));
        try (ScriptedServer server = new ScriptedServer(Endpoint.LOOPBACK, 0, replies);
                Driver driver = Driver.of(
                        new LoadSpec(
                                settings,
                                List.of(Endpoint.consumer(server.port(), 1024)),
                                Duration.ZERO,
                                window,
                                requests,
                                0,
                                1,
                                false),
                        scratch)) {
            return driver.drive(System.nanoTime()).result();
        }
    }
}
