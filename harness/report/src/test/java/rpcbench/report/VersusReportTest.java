package rpcbench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.Analysis;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.settings.Settings;
import rpcbench.model.CheckLoad;
import rpcbench.model.Extras;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.DecisionSpec;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Hosts;
import rpcbench.model.plan.Plan;
import rpcbench.model.versus.VersusGoal;
import rpcbench.report.versus.VersusReport;
import tools.jackson.databind.JsonNode;

/** Two running services, each measured in six windows. Unless a test says otherwise, the old one answers 1,000 calls in 10 ms each. */
class VersusReportTest {
    @Test
    void aSlowerBuildFailsAndTheRatioIsNewOverOld() {
        Analysis analysis = versus("none", round -> result(878 + round % 2 * 4, 0, 10));
        VersusReport report = new VersusReport(analysis);

        JsonNode json = Json.MAPPER.readTree(report.json());
        assertThat(json.get("format").asInt()).isEqualTo(1);
        assertThat(json.get("verdict").asString()).isEqualTo("regression");
        assertThat(json.get("ratio").asDouble()).isCloseTo(0.88, within(1e-9));
        assertThat(json.at("/interval/1").asDouble()).isBetween(0.89, 0.95);
        assertThat(report.gate().passes()).isFalse();
        assertThat(report.gate().markdown()).contains("REGRESSION: throughput changed by -12.0%");
        assertThat(Document.of(new VersusReport(analysis)).answer().get(0))
                .contains("Is the new build slower? REGRESSION");
        assertThat(report.isComplete()).isTrue();
        JsonNode summary = Json.MAPPER.readTree(Reports.files(report).get("summary.json"));
        assertThat(summary.get("recommendations")).isEmpty();
        assertThat(summary.at("/comparisons/0/verdict").asString()).isEqualTo("a");
        assertThat(summary.at("/comparisons/0/interval/0").asDouble())
                .isCloseTo(1 / json.at("/interval/1").asDouble(), within(1e-9));
    }

    @Test
    void theSameBuildPasses() {
        Gate gate = gate("none", round -> result(998 + round % 2 * 4, 0, 10));

        assertThat(gate.failingUndecided().verdict()).isEqualTo("passed");
    }

    @Test
    void anUndecidedResultNamesTheLossThatCouldBeMissedAndFailsOnlyIfAsked() {
        Gate gate = gate("none", round -> result(900 + round % 2 * 100, 0, 10));

        assertThat(gate.headline()).containsPattern("^UNDECIDED.* A loss of up to 20% could have been missed");
        assertThat(gate.passes()).isTrue();
        assertThat(gate.failingUndecided().passes()).isFalse();
    }

    @Test
    void buildsWithTheSameCountOfRepliesAreToldApartByTheCallsThatCrossTheWindowsEnds() {
        Analysis analysis = versus("none", result(40, 0, 230, 250.0 / 230), round -> result(40, 0, 270, 250.0 / 270));

        assertThat(new VersusReport(analysis).gate().headline()).contains("REGRESSION: throughput changed by -14.8%");
        assertThat(analysis.cells().get(1).total().throughput()).isCloseTo(10 / 0.27, within(1e-6));
    }

    @Test
    void aFewUncorrectedRepliesCannotPassButCanShowALargeLoss() {
        Analysis close = versus("none", result(40, 0, 230, null), round -> result(40, 0, 270, null));
        Gate gate = new VersusReport(close).gate();
        assertThat(gate.headline()).startsWith("UNDECIDED");
        assertThat(gate.markdown()).contains("To decide it, raise -d");
        assertThat(close.cells().get(1).throughputInterval().low()).isLessThan(10 / 0.27);

        assertThat(new VersusReport(versus("none", round -> result(10, 0, 900, null)))
                        .gate()
                        .headline())
                .startsWith("REGRESSION");
    }

    @Test
    void callsThatOutlastEveryWindowAreNotSaidToHaveFailed() {
        LoadResult late =
                new LoadResult(1, 0, 0, 10, Map.of(), Latencies.of(Latencies.newHistogram()), 0, null, null, null);

        assertThat(new VersusReport(versus("none", late, round -> late)).gate().headline())
                .contains("its calls outlasted every window; raise -d");
    }

    @Test
    void aFasterBuildWithNewFailuresFails() {
        Gate gate = gate("none", round -> result(2000, 5, 5));

        assertThat(gate.passes()).isFalse();
        assertThat(gate.headline()).contains("330 of the new build's 132,330 requests failed (reset)");
    }

    @Test
    void oneFailedRequestIsNoRegression() {
        assertThat(gate("none", round -> result(1000, round == 2 ? 1 : 0, 10)).verdict())
                .isEqualTo("passed");
    }

    @Test
    void aBuildThatFailsNearlyAllCallsLosesToOneThatFailsMost() {
        Analysis analysis = versus("100", result(32, 68, 10), round -> result(2, 98, 10));

        assertThat(new VersusReport(analysis).gate().headline()).startsWith("REGRESSION");
    }

    @Test
    void atASetRateLatencyGates() {
        assertThat(gate("1000", round -> result(1000, 0, 12)).headline())
                .contains("REGRESSION: median latency changed by +20.");
        assertThat(gate("1000", round -> result(1000, 0, 10)).verdict()).isEqualTo("passed");
    }

    private static Gate gate(String rate, IntFunction<LoadResult> next) {
        return new VersusReport(versus(rate, next)).gate();
    }

    private static Analysis versus(String rate, IntFunction<LoadResult> next) {
        return versus(rate, result(1000, 0, 10), next);
    }

    private static Analysis versus(String rate, LoadResult old, IntFunction<LoadResult> next) {
        List<Settings> cells = Stream.of("old", "new")
                .map(name -> Settings.of(Map.of("target", name, "rate", rate)).resolved())
                .toList();
        Plan plan = new Plan(
                        "versus",
                        cells,
                        List.of(),
                        1,
                        3,
                        null,
                        null,
                        null,
                        Duration.ZERO,
                        1,
                        Hosts.NONE,
                        Map.of(),
                        DecisionSpec.FIXED,
                        Goal.RANK)
                .with(new DecisionSpec(true, 0.05, Duration.ofMinutes(2), false, null, List.of()))
                .with(new VersusGoal(0.05, false, List.of()).asGoal());
        List<TrialRecord> trials = new ArrayList<>();
        for (int round = 1; round <= 6; round++) {
            trials.add(trial(0, round, old));
            trials.add(trial(1, round, next.apply(round)));
        }
        RunHeader stored = RunFolder.existing(Path.of("src/test/resources/runs/timeouts"))
                .read()
                .header();
        // The sustained load goes just as the windows do, for the minute that a pass needs.
        List<TrialRecord> sustained = IntStream.range(0, 120)
                .mapToObj(index -> new TrialRecord(
                        index % 2,
                        1,
                        1 + index / 2,
                        1,
                        0,
                        null,
                        index < trials.size()
                                ? trials.get(index).drivers()
                                : trials.get(index % 2).drivers(),
                        List.of(),
                        List.of(),
                        List.of(),
                        Extras.NONE.with(CheckLoad.FIELD, CheckLoad.TOGETHER)))
                .toList();
        return Analysis.of(new Run(stored.with(plan), List.of(), trials, Map.of(), List.of(), sustained));
    }

    private static TrialRecord trial(int cell, int round, LoadResult result) {
        return new TrialRecord(cell, 1, round, 1, 0, null, List.of(result), List.of(), List.of(), List.of());
    }

    private static LoadResult result(int ok, long failed, int millis) {
        return result(ok, failed, millis, 1.0);
    }

    private static LoadResult result(int ok, long failed, int millis, Double edgeCorrection) {
        Histogram latency = Latencies.newHistogram();
        latency.recordValueWithCount(millis * 1_000_000L, ok);
        Map<FailureKind, Long> errors = failed == 0 ? Map.of() : Map.of(FailureKind.RESET, failed);
        LoadResult.Detail detail = Json.MAPPER.readValue("""
                {"wait_nanos": 0, "connect_nanos": 0, "addresses": {}, "statuses": {}, "examples": {},
                 "edge_correction": %s}
                """.formatted(edgeCorrection), LoadResult.Detail.class);
        return new LoadResult(1, ok, 0, ok, errors, Latencies.of(latency), 0, null, null, detail);
    }
}
