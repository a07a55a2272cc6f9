package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.defaults.DefaultsGain;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.settings.Keys;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;

class DefaultsGainTest {
    @Test
    void eachSetupIsComparedWithItsOwnChangesAndTheBestSingleOneIsNamed() {
        List<DefaultsGain> gains = DefaultsGain.of(run(
                List.of(
                        Map.of("defaults", "library", "server", "hsha"),
                        Map.of("defaults", "library", "server", "hsha", "backlog", 1024),
                        Map.of("defaults", "library", "server", "hsha", "workers", 64),
                        Map.of("defaults", "tuned", "server", "hsha"),
                        Map.of("defaults", "library", "server", "hsha", "workers", 64, "payload", "100k"),
                        Map.of("defaults", "library", "server", "thread-pool"),
                        Map.of("defaults", "library", "server", "thread-pool", "backlog", 1024)),
                500,
                500,
                3000,
                3010,
                9000,
                3000,
                3000));

        assertThat(gains).extracting(gain -> gain.shipped().index()).containsExactly(0, 5);
        assertThat(gains.get(0).changes())
                .extracting(change -> change.cell().index())
                .containsExactly(3, 2, 1);
        DefaultsGain.Change best = gains.get(0).bestChange().orElseThrow();
        assertThat(best.keys()).containsExactly(Keys.WORKERS);
        assertThat(best.throughput().ratio()).isCloseTo(6, within(0.05));
        assertThat(gains.get(1).bestChange()).isEmpty();
    }

    @Test
    void aRunWithTunedDefaultsHasNoSuchAnswer() {
        assertThat(DefaultsGain.of(run(List.of(Map.of("workers", 5), Map.of("workers", 64)), 500, 3000)))
                .isEmpty();
    }

    @Test
    void aRejectionByDubboAsShippedComesWithThePropertyThatEndsIt() {
        TrialRecord plain = Runs.trial(0, 1, 1, Runs.result(100));
        ProcessRecord jvm = plain.processes().get(0);
        ProcessRecord rejecting =
                new ProcessRecord(jvm.name(), jvm.role(), jvm.host(), jvm.window(), 0, 100, Map.of(), 56);
        Analysis analysis = Runs.analyse(
                Runs.plan(1, 1, List.of(Map.of("defaults", "library", "server", "dubbo", "concurrency", 256))),
                List.of(new TrialRecord(
                        0, 1, 1, 1, 0, null, plain.drivers(), List.of(), List.of(rejecting), List.of())));

        assertThat(analysis.cells().get(0).total().findings())
                .filteredOn(finding -> finding.id() == FindingId.PROVIDER_WORKERS)
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.evidence()).contains("56", "200 workers");
                    assertThat(finding.advice()).endsWith("dubbo.protocol.threads=512");
                });
    }

    @ParameterizedTest
    @CsvSource({"300, false", "301, true"})
    void aConsumersRetriesAreAttemptsThatTheProviderMayHaveServed(long served, boolean mismatch) {
        TrialRecord plain = Runs.trial(0, 1, 1, 1, served, Runs.result(100));
        ProcessRecord provider = plain.processes().get(0);
        ProcessRecord consumer =
                new ProcessRecord("consumer", Role.CONSUMER, "local", provider.window(), 0, 100, Map.of(), 0, 200L);
        CellResult cell = Runs.analyse(
                        Runs.plan(1, 1, List.of(Map.of("retries", 2))),
                        List.of(new TrialRecord(
                                0,
                                1,
                                1,
                                1,
                                0,
                                null,
                                plain.drivers(),
                                List.of(),
                                List.of(provider, consumer),
                                List.of())))
                .cells()
                .get(0);

        assertThat(cell.total().attempts()).isEqualTo(300);
        assertThat(cell.has(FindingId.COUNT_MISMATCH)).isEqualTo(mismatch);
    }

    private static Analysis run(List<Map<String, ?>> cells, int... throughputs) {
        List<TrialRecord> trials = IntStream.rangeClosed(1, 5)
                .boxed()
                .flatMap(round -> IntStream.range(0, cells.size())
                        .mapToObj(cell ->
                                Runs.trial(cell, 1, round, Runs.result(throughputs[cell] + (round + cell) % 3))))
                .toList();
        return Runs.analyse(Runs.plan(1, 5, cells), trials);
    }
}
