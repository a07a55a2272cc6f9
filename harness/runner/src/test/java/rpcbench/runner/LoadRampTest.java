package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellDoubts;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.settings.Keys;
import rpcbench.model.Run;

/** Two running services on fake hosts, each of which carries what its function gives for a number of callers. */
class LoadRampTest {
    private static final String TARGETS = "target: ['http://127.0.0.1:1/', 'http://127.0.0.1:2/']\n";

    @TempDir
    Path scratch;

    @Test
    void aLargerPoolShowsItsWholeGainWithNoConcurrencyGiven() throws IOException {
        Run run = run("", pool(10), pool(40)).run();

        List<CellResult> cells = Analysis.of(run).cells();
        assertThat(cells.get(1).total().throughput() / cells.get(0).total().throughput())
                .isCloseTo(4, withinPercentage(5));
        assertThat(callers(run)).containsOnly("80");
    }

    @Test
    void rivalsThatTenCallersFillKeepThem() throws IOException {
        assertThat(callers(run("", pool(4), pool(8)).run())).containsOnly("10");
    }

    @Test
    void aPlanThatCountsItsRequestsSendsNoOthers() throws IOException {
        FakeRun run = run("requests: 100", pool(10), pool(40));
        run.hosts.duringLoad = load -> assertThat(load.requests()).isEqualTo(100);

        assertThat(callers(run.run())).containsOnly("10");
    }

    @Test
    void aNumberThatWasGivenIsNeverPassed() throws IOException {
        FakeRun run = run("matrix: {concurrency: 10}", pool(10), pool(40));
        run.hosts.duringLoad =
                load -> assertThat(load.settings().get(Keys.CONCURRENCY)).isLessThanOrEqualTo(10);

        assertThat(run.run().header().loadChoices()).isEmpty();
    }

    @Test
    void aResumedRunKeepsTheNumberThoughTheServicesHaveChanged() throws IOException {
        FakeRun run = run("", pool(10), pool(40));
        run.stopAfter(1);
        run.hosts.throughput = cell -> pool(1000).applyAsDouble(cell.get(Keys.CONCURRENCY));

        Run resumed = run.resume();

        assertThat(callers(resumed)).containsOnly("80");
        assertThat(resumed.header().loadChoices()).hasSize(1);
    }

    @Test
    void slowerCallsAreNotHiddenBehindALimitThatBothRivalsShare() throws IOException {
        Run run = run("", callers -> Math.min(8000, callers / 0.020), callers -> Math.min(8000, callers / 0.025))
                .run();

        assertThat(callers(run)).containsOnly("10");
    }

    @Test
    void oneLuckyWindowDoesNotSendAComparisonBackToTheLightLoad() throws IOException {
        AtomicInteger heavyWindows = new AtomicInteger();
        IntToDoubleFunction dearer = callers -> callers < 80
                ? 465.0 * callers
                : callers == 160 && heavyWindows.getAndIncrement() == 0 ? 30_000 : 27_500;

        Run run = run("", callers -> Math.min(30_000, 500.0 * callers), dearer).run();

        assertThat(heavyWindows).hasValueGreaterThan(1);
        assertThat(callers(run)).doesNotContain("10");
    }

    @Test
    void rivalsThatStillGainAtTheLimitAreNeitherBestNorTied() throws IOException {
        Run run = run("", pool(100_000), pool(100_000)).run();

        assertThat(callers(run)).containsOnly("2560");
        assertThat(Verdict.of(Verdict.Outcome.GOOD_ENOUGH, doubts(run, 1).against(doubts(run, 0)))
                        .has(Doubt.Kind.LIGHT_LOAD))
                .isTrue();
    }

    @Test
    void aRivalThatIsFullLeavesNoDoubtAboutOneThatStillGains() throws IOException {
        Run run = run("", pool(10), pool(100_000)).run();

        assertThat(doubts(run, 1).against(doubts(run, 0))).isEmpty();
    }

    private static CellDoubts doubts(Run run, int cell) {
        return CellDoubts.of(run, cell, new Evidence(run, cell), List.of(), "it");
    }

    private static IntToDoubleFunction pool(int size) {
        return callers -> Math.min(callers, size) / 0.02;
    }

    private static List<String> callers(Run run) {
        return run.header().plan().cells().stream()
                .map(cell -> cell.text(Keys.CONCURRENCY))
                .toList();
    }

    private FakeRun run(String keys, IntToDoubleFunction first, IntToDoubleFunction second) throws IOException {
        FakeRun run = new FakeRun(scratch, TARGETS + keys);
        run.hosts.throughput = cell ->
                (cell.text(Keys.TARGET).contains(":2/") ? second : first).applyAsDouble(cell.get(Keys.CONCURRENCY));
        return run;
    }
}
