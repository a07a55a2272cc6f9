package rpcbench.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.Json;

class SettingsTest {
    @Test
    void theDefaultsAreTheDocumentedOnes() {
        assertThat(Settings.DEFAULTS.resolved().toString())
                .contains(
                        "server=threaded-selector client=pooled defaults=tuned payload=1k shape=string driver=builtin path=consumer concurrency=10")
                .contains("rate=none stages=none abort-on=none keep-alive=true rtt=0s")
                .contains(
                        "workload=sum:10000 threads=platform workers=64 queue=unbounded selectors=2 backlog=1024 protocol=binary idle=0 leak=none provider-jvm=g1-2g")
                .contains("timeout=5s retries=0 pool-size=64 pool-wait=5s")
                .contains("consumer-threads=200 consumer-jvm=g1-4g");
        assertThat(Settings.DEFAULTS.driverTimeout()).isGreaterThan(Duration.ofSeconds(10));
    }

    @Test
    void aKeyWithNoEffectDoesNotMakeAnotherSetup() {
        assertThat(Settings.of(Map.of("server", "nonblocking", "workers", 4)).resolved())
                .isEqualTo(Settings.of(Map.of("server", "nonblocking", "workers", 8))
                        .resolved());
    }

    @ParameterizedTest
    @CsvSource({"none, event-loop", "sum:10, event-loop", "sleep:1ms, workers"})
    void nettyKeepsWorkThatMayBlockOffItsEventLoop(String workload, String dispatch) {
        assertThat(Settings.of(Map.of("server", "netty", "workload", workload))
                        .resolved()
                        .text(Keys.DISPATCH))
                .isEqualTo(dispatch);
    }

    @Test
    void aResolvedCellHasEveryKeyThatHasAnEffect() {
        Settings netty = Settings.of(Map.of("server", "netty", "dispatch", "workers"));

        assertThat(netty.withText(Keys.MAX_QUEUE_WAIT, "none").resolved()).isEqualTo(netty.resolved());
        assertThat(netty.resolved().keys())
                .contains(Keys.MAX_QUEUE_WAIT, Keys.RETRIES)
                .doesNotContain(Keys.DUBBO_POOL);
    }

    @Test
    void dubbosVirtualPoolIsTheSameSetupUnderBothNamesAndHasNoLimits() {
        Settings cell = Settings.of(Map.of("server", "dubbo", "dubbo-pool", "virtual", "workers", 8))
                .resolved();

        assertThat(cell)
                .isEqualTo(Settings.of(Map.of("server", "dubbo", "threads", "virtual"))
                        .resolved())
                .isEqualTo(cell.resolved());
        assertThat(DubboProperties.protocol(cell))
                .containsEntry("threadpool", "virtual")
                .doesNotContainKeys("threads", "queues");
    }

    @ParameterizedTest
    @CsvSource({"hsha, tuned", "hsha, library", "thread-pool, tuned", "netty, tuned"})
    void virtualThreadsAreNotPooledUnlessWorkersIsSet(String server, String defaults) {
        Settings cell = Settings.of(Map.of("server", server, "defaults", defaults, "threads", "virtual"));

        assertThat(cell.resolved().toString()).contains("threads=virtual workers=unbounded");
        assertThat(cell.with(Keys.WORKERS, 8).resolved().handlerThreads()).isEqualTo(8);
    }

    @Test
    void settingsSurviveJsonWithNumbersAsNumbers() {
        Settings settings = Settings.of(Map.of("rate", "0.5", "queue", 10, "payload", "100 KB"))
                .resolved();
        String json = Json.MAPPER.writeValueAsString(settings);
        assertThat(json).contains("\"rate\":0.5", "\"queue\":10", "\"payload\":\"100k\"", "\"keep-alive\":true");
        assertThat(Json.MAPPER.readValue(json, Settings.class)).isEqualTo(settings);
    }
}
