package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.model.Extras;
import rpcbench.model.HostRecord;
import rpcbench.model.LoadResult;
import rpcbench.model.TrialRecord;

class FindingsTest {
    private static final String TARGET = "http://127.0.0.1:1/";

    @ParameterizedTest
    @CsvSource({"3, 2, false", "3000, 2500, true"})
    void theGeneratorsConnectionsAreBlamedOnlyIfTheyWereInUse(int latencyMillis, int waitMillis, boolean blamed) {
        LoadResult result = load(10, 900, 900, latencyMillis, waitMillis, Map.of(FailureKind.STATUS, 100L), Map.of());

        List<Finding> findings = findings(Map.of("target", TARGET, "rate", 100, "concurrency", 50), result);

        assertThat(find(findings, FindingId.CLIENT_POOL).isPresent()).isEqualTo(blamed);
        assertThat(find(findings, FindingId.PAST_KNEE).isPresent()).isEqualTo(blamed);
    }

    @Test
    void exceptionsAreCountedByTheirOwnNames() {
        LoadResult result =
                load(10, 90, 90, 1, 0, Map.of(FailureKind.EXCEPTION, 210L), Map.of("BizError", 100L, "NotFound", 105L));

        assertThat(find(findings(Map.of("target", TARGET), result), FindingId.FAILED_REQUESTS)
                        .orElseThrow()
                        .evidence())
                .isEqualTo(
                        "of 300 requests, 100 exception (\"BizError\"), 105 exception (\"NotFound\"), 5 exception without a name");
    }

    @ParameterizedTest
    @CsvSource({"none, 0, 3000, true", "5, 0, 3000, true", "none, 10, 1900, false", "none, 9, 100, false"})
    void callsThatOutlastALoadMakeItsWindowTooShort(String rate, long okInWindow, int latencyMillis, boolean tooShort) {
        LoadResult result = load(2, okInWindow, 10, latencyMillis, 0, Map.of(), Map.of());

        assertThat(find(findings(Map.of("target", TARGET, "rate", rate), result), FindingId.SHORT_WINDOW)
                        .isPresent())
                .isEqualTo(tooShort);
    }

    @Test
    void otherProcessesAreNamedEvenWhenTheyScatterTheTrials() {
        HostRecord crowded = new HostRecord("local", 0.7, 0, null, null, null, null, null, null, null);
        List<TrialRecord> trials = IntStream.rangeClosed(1, 3)
                .mapToObj(round -> on(crowded, Runs.trial(0, 1, round, Runs.result(500L * round))))
                .toList();

        assertThat(find(findings(Map.of(), trials), FindingId.NOISY)
                        .orElseThrow()
                        .evidence())
                .contains("other processes used 70% of the CPU", "its trials ran from 500 to 1,500");
    }

    @ParameterizedTest
    @CsvSource({"0.9, true", "0.02, false"})
    void aCpuQuotaThatRunsOutIsALimitThoughTheCoresAreIdle(double throttledShare, boolean limited) {
        HostRecord host = new HostRecord(
                "local", 0.25, 0, null, null, null, null, null, 0.4, new HostRecord.Quota(0.5, throttledShare));
        LoadResult result =
                new LoadResult(1, 100, 0, 100, Map.of(), Runs.latencies(Map.of(1, 100)), 0, 0.45, null, null);

        Optional<Finding> found =
                find(findings(Map.of(), List.of(on(host, Runs.trial(0, 1, 1, result)))), FindingId.GENERATOR_CPU);

        assertThat(found.filter(finding -> finding.evidence().contains("CPU quota of 50% of a core"))
                        .isPresent())
                .isEqualTo(limited);
    }

    @ParameterizedTest
    @CsvSource({"restart, on purpose", "down, start the provider"})
    void aPlannedRestartIsNoReasonToStartTheProvider(String outage, String advice) {
        LoadResult result = load(1, 90, 90, 1, 0, Map.of(FailureKind.REFUSED, 10L), Map.of());

        assertThat(findings(Map.of("outage", outage), List.of(Runs.trial(0, 1, 1, result))))
                .filteredOn(finding -> finding.id() == FindingId.PROVIDER_DOWN)
                .singleElement()
                .matches(finding -> finding.advice().contains(advice));
    }

    private static LoadResult load(
            double seconds,
            long okInWindow,
            int ok,
            int latencyMillis,
            int waitMillis,
            Map<FailureKind, Long> errors,
            Map<String, Long> exceptions) {
        LoadResult.Detail detail = Json.MAPPER.readValue(
                """
                {"wait_nanos": %d, "connect_nanos": 0, "addresses": {}, "statuses": {},
                 "examples": {"exception": "BizError"}, "exceptions": %s}
                """.formatted(1_000_000L * waitMillis * ok, Json.pretty(exceptions)), LoadResult.Detail.class);
        return new LoadResult(
                seconds, okInWindow, 0, ok, errors, Runs.latencies(Map.of(latencyMillis, ok)), 0, null, null, detail);
    }

    private static TrialRecord on(HostRecord host, TrialRecord trial) {
        return new TrialRecord(
                0, 1, trial.round(), 1, 0, null, trial.drivers(), List.of(), trial.processes(), List.of(host));
    }

    private static List<Finding> findings(Map<String, ?> settings, LoadResult result) {
        return Runs.load(settings, result, Extras.NONE).total().findings();
    }

    private static List<Finding> findings(Map<String, ?> settings, List<TrialRecord> trials) {
        return Runs.analyse(Runs.plan(1, trials.size(), List.of(settings)), trials)
                .cells()
                .get(0)
                .total()
                .findings();
    }

    private static Optional<Finding> find(List<Finding> findings, FindingId id) {
        return findings.stream().filter(finding -> finding.id() == id).findFirst();
    }
}
