package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.analysis.rank.Race;
import rpcbench.analysis.rank.Standing;
import rpcbench.core.settings.Keys;
import rpcbench.model.Run;
import rpcbench.model.plan.Plan;

@Timeout(60)
class RaceScheduleTest {
    private static final String THREE_SERVERS = "matrix: {server: [hsha, netty, dubbo], path: direct}\n";
    private static final Map<String, Double> RATES = Map.of("hsha", 19_800.0, "netty", 20_000.0, "dubbo", 10_000.0);

    @TempDir
    Path scratch;

    @Test
    void aCellThatIsFarBehindLeavesTheRaceAndTheFinalistsGetFreshJvms() throws IOException {
        FakeRun run = race(THREE_SERVERS + "within: 2%");
        Run stored = run.run();
        Standing standing = Race.of(stored).standings().get(0);
        assertThat(standing.decided()).isTrue();
        assertThat(standing.dropped()).contains(2);
        assertThat(run.hosts.measured).contains("turns of 3").endsWith("turns of 2");
        assertThat(stored.launches().get(1).processes()).hasSize(2);
        assertThat(stored.trials()).hasSize(3 * Plan.RACE_WINDOWS);
        assertThat(FakeRun.statuses(stored)).containsOnly("ok");
        assertThat(run.lines).anyMatch(line -> line.matches("round .*Still in the race: (netty, hsha|hsha, netty) .*"));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 13})
    void aRaceThatIsStoppedAnywhereResumesToItsAnswerAndLosesNothing(int cut) throws IOException {
        FakeRun run = race(THREE_SERVERS);
        Run stopped = run.stopAfter(cut);
        Run whole = run.resume();
        assertThat(whole.trials()).containsAll(stopped.trials());
        assertThat(whole.turns()).containsAll(stopped.turns());
        assertThat(Race.of(whole).standings().get(0).decided()).isTrue();

        run.resume();
        assertThat(run.hosts.started).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "path: direct, rate: 100",
                "path: direct, workload: 'sleep:1ms,1%:50ms'",
                "driver: wrk",
                "path: direct, keep-alive: false",
                "path: direct, idle: 5"
            })
    void loadThatTurnsWouldDistortGetsWholeWindows(String settings) throws IOException {
        Run stored = race("matrix: {server: [hsha, dubbo], %s}\nbudget: 10s".formatted(settings))
                .run();
        assertThat(stored.turns()).isEmpty();
        assertThat(Race.of(stored).isOver()).isTrue();
        assertThat(FakeRun.statuses(stored)).containsOnly("ok");
    }

    @Test
    void aTurnIsTenTimesTheSlowestLatency() throws IOException {
        FakeRun run = race("matrix: {server: [hsha, dubbo], path: direct, concurrency: 100}");
        assertThat(run.run().turns().get(0).sliceMillis()).isBetween(95.0, 105.0);
    }

    @Test
    void rivalsThatWouldTakeEachOthersThreadsGetWholeWindows() throws IOException {
        String plan =
                "matrix: {server: thread-pool, client: [pooled, thread-local], concurrency: 20, workers: %d}\nbudget: 10s";
        assertThat(new FakeRun(scratch, plan.formatted(39)).run().turns()).isEmpty();
        assertThat(new FakeRun(scratch, plan.formatted(40)).run().turns()).isNotEmpty();
    }

    @Test
    void aProviderThatDiesLeavesTheRaceToTheOthersAndComesBackOnResume() throws IOException {
        FakeRun run = race(THREE_SERVERS);
        run.onProgress = line -> {
            if (line.startsWith("round 2 ")) {
                run.hosts.kill("provider-netty");
            }
        };
        Run stored = run.run();
        assertThat(FakeRun.statuses(stored)).containsExactly("ok", "failed", "ok");
        assertThat(Race.of(stored).standings().get(0).leader()).hasValue(0);
        assertThat(FakeRun.statuses(run.resume())).containsOnly("ok");
    }

    @Test
    void rivalsThatNeverFitInMemoryTogetherStillEnd() throws IOException {
        FakeRun run = race(THREE_SERVERS + "budget: 90s");
        run.hosts.availableBytes = 3L << 30;
        assertThat(Race.of(run.run()).standings().get(0).dropped()).contains(2);
    }

    @Test
    void aLargerBudgetExtendsARaceThatRanOut() throws IOException {
        FakeRun run = race(THREE_SERVERS + "budget: 1s\nwithin: 2%");
        assertThat(Race.of(run.run()).standings().get(0).decided()).isFalse();
        run.extend("budget=2m");
        assertThat(Race.of(run.resume()).standings().get(0).decided()).isTrue();
    }

    @Test
    void numberedRoundsWithASliceGetExactlyThatManyRoundsOfTurns() throws IOException {
        Run stored = race(THREE_SERVERS + "rounds: 4\nforks: 2\nslice: 50ms").run();
        assertThat(stored.turns())
                .hasSize(8)
                .allMatch(round -> round.sliceMillis() == 50 && round.cells().size() == 3);
        assertThat(stored.trials()).hasSize(24);
    }

    private FakeRun race(String yaml) throws IOException {
        FakeRun run = new FakeRun(scratch, yaml);
        run.hosts.throughput = cell -> RATES.get(cell.text(Keys.SERVER));
        return run;
    }
}
