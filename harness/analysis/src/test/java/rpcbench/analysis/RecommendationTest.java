package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.analysis.rank.Standing;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.core.FailureKind;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.TrialRecord;
import rpcbench.model.TurnRound;

class RecommendationTest {
    @Test
    void amongEqualsTheOneWithTheFewestThreadsIsTaken() {
        Analysis analysis = new TurnRuns("server=hsha workers=64", "server=hsha workers=8", "server=dubbo")
                .rounds(30, 0.002, 10_000, 9980, 5000)
                .windows()
                .analysis();

        Recommendation answer = analysis.recommendations().get(0);
        assertThat(answer.cell()).isEqualTo(1);
        assertThat(answer.asGood()).containsExactly(0);
        assertThat(answer.worse()).containsExactly(2);
        assertThat(answer.decided()).isTrue();
        assertThat(answer.maxLoss()).isBetween(0.002, 0.05);
        assertThat(answer.reason()).isEqualTo("it needs the fewest threads (9)");
        assertThat(answer.lead().ratio()).isCloseTo(9980.0 / 5000, within(1e-9));
        assertThat(analysis.comparisons())
                .extracting(pair -> pair.throughput().winner())
                .containsExactly("undecided", "a", "a");
    }

    @Test
    void aCellThatLeftEarlyIsAdjustedForTheSpeedOfItsRounds() {
        Analysis analysis = new TurnRuns("server=hsha", "server=netty", "server=dubbo")
                .rounds(6, 0, 10_000, 10_000, 8000)
                .rounds(6, 0, 5000, 5000, 0)
                .windows()
                .analysis();

        assertThat(analysis.cells().get(0).total().throughput()).isCloseTo(7500, withinPercentage(0.1));
        assertThat(analysis.cells().get(2).total().throughput()).isCloseTo(6000, withinPercentage(0.1));
        assertThat(analysis.cells().get(2).sliceMs()).isEqualTo(20);
        assertThat(analysis.comparisons().get(1).throughput().ratio()).isCloseTo(1.25, withinPercentage(0.1));
    }

    @Test
    void whenTheBudgetRunsOutTheLeaderIsStillNamedWithItsBoundAndALargerBudget() {
        Recommendation answer = new TurnRuns(20, List.of(), "server=hsha", "server=netty")
                .rounds(10, 0.1, 1000, 1010)
                .windows()
                .analysis()
                .recommendations()
                .get(0);

        assertThat(answer.cell()).isEqualTo(1);
        assertThat(answer.decided()).isFalse();
        assertThat(answer.maxLoss()).isGreaterThan(0.05);
        assertThat(answer.budgetToSettleSeconds()).isGreaterThan(100);
    }

    @Test
    void aFailureInAShortTurnCostsTheFastestCellItsWin() {
        Analysis analysis = new TurnRuns("server=hsha", "server=netty")
                .rounds(6, 0.01, 20_000, 10_000)
                .add(List.of(new TurnRound.Part(0, 20_000, 3, 1), new TurnRound.Part(1, 10_000, 0, 1)))
                .windows()
                .analysis();

        assertThat(analysis.recommendations().get(0).cell()).isEqualTo(1);
        assertThat(analysis.recommendations().get(0).caveat()).contains("hsha is ahead, but 3 of its");
        assertThat(analysis.comparisons().get(0).throughput().winner()).isEqualTo("undecided");
    }

    @Test
    void aGapOfUnderATenthBetweenTwoJvmsIsBelievedOnlyFromThreeLaunches() {
        TurnRuns race = new TurnRuns("server=hsha", "server=netty").windows().rounds(30, 0.002, 10_000, 9300);
        Recommendation early = race.analysis().recommendations().get(0);

        assertThat(early.worse()).isEmpty();
        assertThat(early.maxLoss()).isPositive();
        assertThat(race.standing().next()).isEqualTo(Standing.Next.FORK);

        race.freshJvms().rounds(30, 0.002, 10_000, 9300).freshJvms().rounds(30, 0.002, 10_000, 9300);

        assertThat(race.analysis().recommendations().get(0).worse()).containsExactly(1);
        assertThat(race.standing().next()).isEqualTo(Standing.Next.DONE);
    }

    @Test
    void theOnlySetupThatAnsweredClaimsNoConfidenceFromOneTrialThatMostlyFailed() {
        Latencies latency = Runs.latencies(Map.of(1, 32));
        Recommendation answer = Runs.analyse(
                        Runs.plan(1, 1, List.of(Map.of("server", "hsha"), Map.of("server", "netty"))),
                        List.of(
                                Runs.trial(0, 1, 1, Runs.result(1, 32, Map.of(FailureKind.RESET, 68L), latency)),
                                Runs.trial(1, 1, 1, Runs.result(1, 0, Map.of(FailureKind.RESET, 100L), latency))))
                .recommendations()
                .get(0);

        assertThat(answer.decided()).isFalse();
        assertThat(answer.maxLoss()).isNull();
        assertThat(answer.doubts())
                .extracting(Doubt::kind)
                .containsExactly(Doubt.Kind.FAILED_REQUESTS, Doubt.Kind.FEW_SAMPLES);
    }

    @Test
    void aGapThatOneSettingClosesIsPutDownToThatSetting() {
        Recommendation answer = new TurnRuns("server=hsha", "server=dubbo", "server=dubbo serialization=fastjson2")
                .rounds(6, 0.01, 5373, 1279, 5000)
                .analysis()
                .recommendations()
                .get(0);

        assertThat(answer.gaps()).singleElement().satisfies(gap -> {
            assertThat(List.of(gap.key(), gap.server(), gap.slow(), gap.fast()))
                    .isEqualTo(List.of("serialization", "dubbo", 1, 2));
            assertThat(gap.ratio()).isCloseTo(5000.0 / 1279, withinPercentage(0.1));
        });
    }

    @Test
    void aComparedSettingGetsOneEffectOverAllItsConditions() {
        Analysis analysis = new TurnRuns(
                        100,
                        List.of("workload"),
                        "server=hsha workload=sum:24000",
                        "server=hsha workload=sum:20000",
                        "server=dubbo workload=sum:24000",
                        "server=dubbo workload=sum:20000")
                .rounds(6, 0.01, 1000, 2000, 0, 0)
                .rounds(6, 0.01, 0, 0, 400, 3200)
                .windows()
                .analysis();

        assertThat(analysis.recommendations()).extracting(Recommendation::cell).containsExactly(1, 3);
        assertThat(analysis.effects()).singleElement().satisfies(effect -> {
            assertThat(effect.better()).isEqualTo("sum:20000");
            assertThat(effect.ratio()).isCloseTo(4, within(1e-9));
            assertThat(effect.ahead()).isEqualTo(2);
        });
    }

    @Test
    void atASetRateTheLowerP99WinsByTheRatioOfTheMergedFigures() {
        List<TrialRecord> trials = new ArrayList<>();
        for (int round = 1; round <= 6; round++) {
            trials.add(Runs.trial(0, 1, round, tail(100 + round)));
            trials.add(Runs.trial(1, 1, round, tail(20 + round % 2)));
        }
        Analysis analysis = Runs.analyse(
                Runs.plan(1, 6, List.of(Map.of("server", "hsha", "rate", 100), Map.of("server", "netty", "rate", 100))),
                trials);

        assertThat(analysis.recommendations().get(0).cell()).isEqualTo(1);
        assertThat(analysis.recommendations().get(0).decided()).isTrue();
        assertThat(analysis.comparisons().get(0).p99().ratio())
                .isEqualTo(analysis.cells().get(0).total().latencyMs().p99()
                        / analysis.cells().get(1).total().latencyMs().p99());
    }

    @Test
    void anIntervalIsNeitherAbsurdlyWideNorNarrowByChance() {
        List<TrialRecord> trials = new ArrayList<>();
        for (int round = 1; round <= 3; round++) {
            trials.add(Runs.trial(0, 1, round, Runs.result(880 + round)));
            trials.add(Runs.trial(1, 1, round, Runs.result(800 + 100L * round)));
            trials.add(Runs.trial(2, 1, round, tail(round == 1 ? 900 : 2)));
        }
        List<CellResult> cells = Runs.analyse(
                        Runs.plan(1, 3, List.of(Map.of("replica", 1), Map.of("replica", 2), Map.of("rate", 100))),
                        trials)
                .cells();

        assertThat(cells.get(0).throughputInterval().low()).isLessThan(820);
        assertThat(cells.get(2).p99Interval()).isNull();
    }

    @Test
    void aCellWithNoReplyInItsWindowsHasFailedEvenIfItsLeadInHadSome() {
        LoadResult late = new LoadResult(1, 0, 0, 40, Map.of(), Runs.latencies(Map.of()), 0, null, null, null);

        assertThat(Runs.analyse(Runs.plan(1, 1, List.of(Map.of())), List.of(Runs.trial(0, 1, 1, late)))
                        .cells()
                        .get(0)
                        .status())
                .isEqualTo(CellResult.Status.FAILED);
    }

    /** A tenth of its requests take this long. */
    private static LoadResult tail(int millis) {
        return Runs.result(1, 100, Map.of(), Runs.latencies(Map.of(1, 90, millis, 10)));
    }
}
