package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.MetricChange.Figure;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.analysis.versus.Versus;
import rpcbench.core.Json;
import rpcbench.core.settings.Keys;
import rpcbench.model.Run;
import rpcbench.model.RunHeader;
import rpcbench.model.versus.AnswerComparison;
import rpcbench.model.versus.VersusGoal;
import rpcbench.runner.versus.VersusRunner;

/** Gates and races of two started services, on a fake clock and with the default budget. */
@Timeout(120)
class StartedServicesTest {
    private static final String PLAN = """
            launch: {command: 'serve {{port}} {{build}}', options: {build: [old, new]}}
            target: 'http://127.0.0.1:{{port}}/'
            rounds: auto
            warmup: auto
            warmup-cap: 3m
            """;

    private final FakeService old = new FakeService();
    private final FakeService next = new FakeService();
    private FakeRun run;

    @TempDir
    Path scratch;

    @Test
    void theSameBuildPassesOnOneStartAfterAMinuteOfSustainedLoad() throws IOException {
        Versus versus = gate("");

        assertThat(versus.verdict().outcome()).isEqualTo(Outcome.GOOD_ENOUGH);
        assertThat(versus.sustained().seconds()).isGreaterThanOrEqualTo(60);
        assertThat(run.hosts.started).hasValue(2);
        assertThat(run.folder.read().turns()).isNotEmpty();
    }

    @Test
    void aLimitThatRefillsBetweenTurnsIsARegression() throws IOException {
        next.sustainedRate = 600;

        assertThat(regressions(gate(""))).containsExactly(Figure.SUSTAINED_THROUGHPUT);
    }

    @Test
    void aLimitAboveEachBuildsShareOfTheCoresIsFoundWithEachAlone() throws IOException {
        old.shareAmongRivals = 0.5;
        next.shareAmongRivals = 0.5;
        next.sustainedRate = 600;

        assertThat(regressions(gate(""))).containsExactly(Figure.SUSTAINED_THROUGHPUT);
    }

    @Test
    void anUnfairShareOfTheCoresIsNoRegression() throws IOException {
        old.shareAmongRivals = 0.8;
        next.shareAmongRivals = 0.2;

        assertThat(gate("").verdict().outcome()).isEqualTo(Outcome.GOOD_ENOUGH);
    }

    @Test
    void nearlyTwiceTheTailIsARegression() throws IOException {
        next.tailMillis = 18;

        assertThat(regressions(gate(""))).containsExactly(Figure.P99);
    }

    @ParameterizedTest
    @CsvSource({"1e12, WORSE", "1.3e8, GOOD_ENOUGH"})
    void memoryThatKeepsGrowingIsALeakButACacheThatFillsIsNot(double largestHeapBytes, Outcome expected)
            throws IOException {
        next.leakedBytesASecond = 1e6;
        next.largestHeapBytes = largestHeapBytes;

        assertThat(gate("").verdict().outcome()).isEqualTo(expected);
    }

    @Test
    void aSuspectedLeakIsFollowedOnTheSameProcessesWhileTheSpeedIsStillOpen() throws IOException {
        next.rate = 955;
        next.leakedBytesASecond = 1e6;

        assertThat(gate("").sustained().leaks()).isTrue();
        assertThat(run.hosts.started).hasValue(2);
    }

    @Test
    void aBuildThatRunsOutOfMemoryInTheLoadForItsThreadDumpsDoesNotPass() throws IOException {
        next.runsOutOfMemoryWhenInspected = true;

        Versus versus = gate("");

        assertThat(versus.next().failure()).isEqualTo("it ran out of memory");
        assertThat(versus.verdict().outcome()).isEqualTo(Outcome.WORSE);
    }

    @Test
    void atASetRateMoreCpuForEachCallIsARegression() throws IOException {
        next.cpuMillis = 1.5;

        assertThat(regressions(gate("matrix: {rate: 300}"))).containsExactly(Figure.CPU);
    }

    @ParameterizedTest
    @CsvSource({"1.0, GOOD_ENOUGH", "1.7, WORSE"})
    void behindAGeneratorThatIsTheLimitTheBuildsAreComparedAtALowerRate(double medianMillis, Outcome expected)
            throws IOException {
        old.generatorCores = 0.99;
        next.generatorCores = 0.99;
        next.medianMillis = medianMillis;

        Versus versus = gate("matrix: {driver-threads: 1}");

        assertThat(versus.speed().atLowerRate()).isTrue();
        assertThat(versus.verdict().outcome()).isEqualTo(expected);
    }

    @Test
    void anEmptiedAnswerIsDifferentAndOnlyTheTerminalHasItsValues() throws IOException {
        old.body = starts -> "{\"owner\": \"someone private\"}";
        next.body = starts -> "{\"owner\": \"\"}";

        assertThat(gate("").verdict().outcome()).isEqualTo(Outcome.DIFFERENT);
        assertThat(run.lines).anyMatch(line -> line.contains("/owner is emptied") && line.contains("someone private"));
        assertThat(run.lines).noneMatch(line -> line.startsWith("warming"));
        assertThat(Json.pretty(run.folder.read().checkTrials()))
                .contains("/owner")
                .doesNotContain("someone private");
    }

    @Test
    void aFreshStartTellsAValueOfOneProcessFromAChangedAnswer() throws IOException {
        old.body = starts -> "{\"instance\": \"a" + starts + "\", \"total\": 5}";
        next.body = starts -> "{\"instance\": \"b" + starts + "\", \"total\": 6}";

        assertThat(gate("").differences())
                .extracting(AnswerComparison.Difference::field)
                .containsExactly("/total");
        assertThat(run.hosts.started).hasValue(4);
    }

    @Test
    void bothBuildsWarmAtOnce() throws IOException {
        old.compilingSeconds = 110;
        next.compilingSeconds = 110;

        assertThat(gate("").verdict().outcome()).isEqualTo(Outcome.GOOD_ENOUGH);
        assertThat(run.folder.read().launches().get(0).startSeconds()).isBetween(110.0, 130.0);
    }

    @Test
    void buildsAreWarmedAgainOnceTheirCallersHaveBeenRaised() throws IOException {
        prepareGate("");
        run.hosts.duringLoad = load -> {
            int callers = load.settings().get(Keys.CONCURRENCY);
            for (FakeService build : List.of(old, next)) {
                build.rate = 100.0 * Math.min(callers, 20);
                build.compilingSeconds = callers > 10 ? 40 : build.compilingSeconds;
            }
        };

        Run gate = run.run();

        assertThat(gate.header().plan().cells().get(0).get(Keys.CONCURRENCY)).isEqualTo(40);
        assertThat(Versus.of(gate).verdict().outcome()).isEqualTo(Outcome.GOOD_ENOUGH);
    }

    @Test
    void buildsThatCompileALittleForEverPassWithoutAWarning() throws IOException {
        old.lastingCompilerShare = 0.2;
        next.lastingCompilerShare = 0.2;

        assertThat(gate("").verdict().outcome()).isEqualTo(Outcome.GOOD_ENOUGH);
        assertThat(Analysis.of(run.folder.read()).cells())
                .flatMap(cell -> cell.total().findings())
                .noneMatch(finding -> finding.id() == FindingId.NOT_WARM);
    }

    @Test
    void anOldBuildThatNeverWarmsLeavesTheGateUndecidedWithinTenMinutes() throws IOException {
        old.compilingSeconds = 10_000;

        assertThat(gate("").verdict().doubts()).extracting(Doubt::kind).containsExactly(Doubt.Kind.NOT_WARM);
        assertThat(Duration.ofNanos(run.hosts.nanos())).isLessThan(Duration.ofMinutes(10));
    }

    @Test
    void aRaceChoosesTheFasterService() throws IOException {
        next.rate = 1310;

        Recommendation choice = race();

        assertThat(List.of(choice.cell(), choice.decided(), choice.worse())).containsExactly(1, true, List.of(0));
    }

    @Test
    void aRaceClaimsNothingOverARivalThatIsNotWarm() throws IOException {
        next.rate = 1310;
        old.compilingSeconds = 10_000;

        Recommendation choice = race();

        assertThat(choice.decided()).isFalse();
        assertThat(choice.worse()).isEmpty();
        assertThat(choice.doubts()).extracting(Doubt::kind).containsExactly(Doubt.Kind.NOT_WARM);
    }

    @ParameterizedTest
    @CsvSource({"600, 0, sustained load", "2000, 5e6, memory"})
    void aRaceDoesNotChooseAServiceThatIsFastOnlyInTurnsOrLeaks(double sustainedRate, double leak, String caveat)
            throws IOException {
        next.rate = 1310;
        next.sustainedRate = sustainedRate;
        next.leakedBytesASecond = leak;

        Recommendation choice = race();

        assertThat(choice.cell()).isZero();
        assertThat(choice.caveat()).contains("cannot be chosen", caveat);
    }

    private static List<Figure> regressions(Versus versus) {
        assertThat(versus.verdict().outcome()).isEqualTo(Outcome.WORSE);
        return versus.checks().stream()
                .filter(MetricChange::isRegression)
                .map(MetricChange::figure)
                .toList();
    }

    private Versus gate(String more) throws IOException {
        prepareGate(more);
        return Versus.of(run.run());
    }

    private void prepareGate(String more) throws IOException {
        prepare(more);
        RunHeader header = run.folder.header();
        run.folder.replace(header.with(header.plan().with(new VersusGoal(0.05, true, List.of()).asGoal())));
        run.goal = VersusRunner::new;
    }

    private Recommendation race() throws IOException {
        prepare("");
        return Analysis.of(run.run()).recommendations().get(0);
    }

    private void prepare(String more) throws IOException {
        run = new FakeRun(scratch, PLAN + more);
        run.hosts.services.putAll(Map.of("old", old, "new", next));
    }
}
