package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static rpcbench.analysis.Runs.analyse;
import static rpcbench.analysis.Runs.latencies;
import static rpcbench.analysis.Runs.plan;
import static rpcbench.analysis.Runs.result;
import static rpcbench.analysis.Runs.trial;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.FailureKind;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.DecisionSpec;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Hosts;
import rpcbench.model.plan.Plan;

class AnalysisTest {
    private static final List<Map<String, ?>> TWO = List.of(Map.of("server", "hsha"), Map.of("server", "dubbo"));

    @Test
    void theRatioIsThatOfThePrintedFiguresAndItsIntervalAllowsForRoundsAndJvms() {
        Ratio ratio = compare(new long[] {1300, 2800, 600, 1350}, new long[] {1000, 2000, 500, 1000});
        // The paired differences have a deviation of 0.05340, t(3) is 3.1824, and the JVMs add 2% times 1.9719.
        assertThat(ratio.ratio()).isCloseTo(6050.0 / 4500, within(1e-3));
        assertThat(ratio.interval().low()).isCloseTo(1.2242, within(1e-3));
        assertThat(ratio.interval().high()).isCloseTo(1.4765, within(1e-3));
        assertThat(ratio.winner()).isEqualTo("a");
    }

    @Test
    void withRoundsAsSamplesASteadyLeadOfFourPercentIsNoWin() {
        Ratio ratio = compare(new long[] {1040, 1041, 1039, 1040}, new long[] {1000, 1000, 1000, 1000});
        assertThat(ratio.winner()).isEqualTo("undecided");
        assertThat(ratio.moreRounds()).isNull();
    }

    @Test
    void aNoisyLeadSaysHowManyMoreRoundsWouldTell() {
        Ratio ratio = compare(new long[] {1000, 1400, 1200}, new long[] {1000, 1000, 1000});
        assertThat(ratio.winner()).isEqualTo("undecided");
        assertThat(ratio.moreRounds()).isEqualTo(3);
    }

    @Test
    void belowThreeSamplesThereIsNoIntervalAndNoVerdict() {
        Ratio ratio = compare(new long[] {9000, 9000}, new long[] {1000, 1000});
        assertThat(ratio.interval()).isNull();
        assertThat(ratio.winner()).isEqualTo("undecided");
    }

    @Test
    void withThreeForksTheSamplesAreForks() {
        List<TrialRecord> trials = new ArrayList<>();
        for (int fork = 1; fork <= 3; fork++) {
            for (int round = 1; round <= 20; round++) {
                trials.addAll(
                        List.of(trial(0, fork, round, result(900 + 150L * fork)), trial(1, fork, round, result(1000))));
            }
        }
        Ratio ratio = analyse(plan(3, 20, TWO), trials).comparisons().get(0).throughput();
        assertThat(ratio.winner()).isEqualTo("undecided");
        assertThat(ratio.moreForks()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"1150, undecided", "2000, a"})
    void trialsOfDifferentBatchesAreNotPairedSoOnlyALargeGapCounts(long replies, String verdict) {
        List<TrialRecord> trials = IntStream.rangeClosed(1, 5)
                .boxed()
                .flatMap(round -> Stream.of(
                        trial(0, 1, round, 1, replies, result(replies)), trial(1, 1, round, 2, 1000, result(1000))))
                .toList();

        assertThat(analyse(plan(1, 5, TWO), trials)
                        .comparisons()
                        .get(0)
                        .throughput()
                        .winner())
                .isEqualTo(verdict);
    }

    @Test
    void aFasterCellThatFailsRequestsDoesNotWin() {
        LoadResult failing = result(1, 2000, Map.of(FailureKind.RESET, 1L), latencies(Map.of(1, 2000)));
        Analysis analysis = analyse(
                plan(1, 4, TWO),
                IntStream.rangeClosed(1, 4)
                        .boxed()
                        .flatMap(round -> Stream.of(trial(0, 1, round, failing), trial(1, 1, round, result(1000))))
                        .toList());
        assertThat(analysis.comparisons().get(0).throughput().winner()).isEqualTo("undecided");
        assertThat(analysis.comparisons().get(0).throughput().note()).contains("4 of its 8,004 requests failed");
        assertThat(analysis.questions().get(0).leader().index()).isEqualTo(1);
    }

    @Test
    void cellsAreComparedWhenTheyShareALoadOrDifferInOneSetting() {
        List<Map<String, ?>> cells =
                List.of(Map.of("server", "hsha"), Map.of("server", "dubbo"), Map.of("server", "hsha", "payload", "2k"));
        Analysis analysis = analyse(
                plan(1, 1, cells),
                IntStream.range(0, 3)
                        .mapToObj(cell -> trial(cell, 1, 1, result(1000)))
                        .toList());
        assertThat(analysis.comparisons())
                .extracting(pair -> pair.a() + "-" + pair.b())
                .containsExactly("0-1", "0-2");
    }

    @Test
    void theMergedP99IsThatOfAllSamplesPooledAndNotTheMeanOfTheHosts() {
        LoadResult fast = result(1, 10_000, Map.of(), latencies(Map.of(1, 9_000, 2, 1_000)));
        LoadResult slow = result(1, 50, Map.of(), latencies(Map.of(900, 50)));
        CellResult cell = analyse(
                        plan(1, 1, List.of(Map.of("consumers", 3))), List.of(trial(0, 1, 1, fast, fast, slow)))
                .cells()
                .get(0);
        assertThat(cell.consumers().stream()
                        .mapToDouble(part -> part.measurement().latencyMs().p99())
                        .average()
                        .orElseThrow())
                .isGreaterThan(300);
        assertThat(cell.total().latencyMs().p99()).isCloseTo(2, withinPercentage(0.1));
        assertThat(cell.total().throughput()).isCloseTo(20_050, within(1e-6));
    }

    @Test
    void driversThatRunToACountAreNotAddedAsIfTheyEndedTogether() {
        Plan timed = plan(1, 1, List.of(Map.of("consumers", 2)));
        Plan counted = new Plan(
                "test",
                timed.cells(),
                List.of(),
                1,
                1,
                null,
                1000,
                null,
                timed.warmupCap(),
                1,
                Hosts.NONE,
                Map.of(),
                DecisionSpec.FIXED,
                Goal.RANK);
        Latencies latency = latencies(Map.of(1, 1000));
        CellResult cell = analyse(
                        counted,
                        List.of(trial(0, 1, 1, result(1, 1000, Map.of(), latency), result(4, 1000, Map.of(), latency))))
                .cells()
                .get(0);
        assertThat(cell.total().throughput()).isEqualTo(500);
        assertThat(cell.has(FindingId.UNEQUAL_WINDOWS)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"999, true", "1000, false", "1002, false", "1003, true"})
    void theProvidersCountMustLieBetweenOkAndAll(long served, boolean mismatch) {
        LoadResult result = result(1, 1000, Map.of(FailureKind.TIMEOUT, 2L), latencies(Map.of(1, 1000)));
        assertThat(analyse(plan(1, 1, TWO), List.of(trial(0, 1, 1, 1, served, result)))
                        .cells()
                        .get(0)
                        .has(FindingId.COUNT_MISMATCH))
                .isEqualTo(mismatch);
    }

    @Test
    void scatteredTrialsAreNoisyAndWithoutEvidenceNoLimitIsNamed() {
        List<TrialRecord> trials =
                List.of(trial(0, 1, 1, result(500)), trial(0, 1, 2, result(1000)), trial(0, 1, 3, result(1500)));
        Analysis analysis = analyse(plan(1, 3, TWO), trials);
        assertThat(analysis.cells().get(0).total().findings())
                .extracting(Finding::id)
                .containsExactly(FindingId.NOISY);
        assertThat(analysis.cells())
                .extracting(CellResult::status)
                .containsExactly(CellResult.Status.OK, CellResult.Status.INCOMPLETE);
    }

    private static Ratio compare(long[] a, long[] b) {
        List<TrialRecord> trials = IntStream.range(0, a.length)
                .boxed()
                .flatMap(i -> Stream.of(trial(0, 1, i + 1, result(a[i])), trial(1, 1, i + 1, result(b[i]))))
                .toList();
        return analyse(plan(1, a.length, TWO), trials).comparisons().get(0).throughput();
    }
}
