package rpcbench.load.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.load.turns.RivalResult;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;
import rpcbench.model.RequestNumbers;

/** Short turns on a fake clock, against servers whose steady throughput is known exactly. */
class TurnSchedulerTest {
    private static final Settings SETTINGS = Settings.of(Map.of("concurrency", 4, "driver-timeout", "3s"));
    private static final Duration TURN = ofMillis(20);

    private final FakeClock clock = new FakeClock();
    private final List<CompletableFuture<Void>> runs = new ArrayList<>();
    private final List<TurnScheduler> schedulers = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7, 19, 50})
    void repliesThatComeInBurstsGiveTheExactRateAtAnyLatency(int millis) {
        List<RivalResult> results = run(1, 3, sleeping(millis), oneAtATime(nth -> 500_000));

        assertThat(results.get(0).throughput()).isCloseTo(4000.0 / millis, withinPercentage(0.001));
        assertThat(results.get(1).throughput()).isCloseTo(2000, withinPercentage(0.001));
        assertThat(results).allMatch(result -> result.turns() == 3 && result.failed() == 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {101, 211, 331})
    void regularPausesThatAreLongerThanATurnCountAsUnderSteadyLoad(int every) {
        // The server is paused half of the time, so it does 2,000 calls a second in place of 4,000.
        FakeServer pausing = oneAtATime(nth -> nth % every == 0 ? (every + 1) * 250_000L : 250_000);

        assertThat(run(1, 600, pausing).get(0).throughput()).isCloseTo(2000, withinPercentage(3));
    }

    @Test
    void onATimetableAPauseIsCountedWholeToo() {
        Random random = new Random(1);
        FakeServer pausing = oneAtATime(nth -> random.nextInt(400) == 0 ? 50_250_000 : 250_000);

        assertThat(run(2, 2000, pausing).get(0).throughput()).isCloseTo(400 / 0.150, withinPercentage(4));
    }

    @Test
    void onATimetableAPauseThatTheOthersDoNotWaitForIsStillCounted() {
        FakeServer pausing = oneAtATime(nth -> nth == 60 ? 2_000_000_000L : 250_000);

        RivalResult result = run(2, 4, pausing).get(0);

        assertThat(result.seconds()).isGreaterThan(2);
        assertThat(result.throughput()).isLessThan(100);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void severalDriversOnATimetableAddUpToTheServersRate(int millis) {
        List<RivalResult> results = run(2, 20, sleeping(millis), oneAtATime(nth -> 200_000));

        assertThat(results.get(0).throughput()).isCloseTo(8000.0 / millis, withinPercentage(0.1));
        assertThat(results.get(1).throughput()).isCloseTo(5000, withinPercentage(0.5));
        assertThat(results).allMatch(result -> result.turns() == 20);
    }

    @Test
    void noCallIsSentWhileAnotherRivalOwesAReply() {
        FakeServer slow = sleeping(15);
        FakeServer fast = sleeping(1);
        run(1, 4, slow, fast);

        assertThat(fast.received)
                .isNotEmpty()
                .allMatch(call -> slow.received.stream()
                        .noneMatch(
                                other -> call.nanos() >= other.nanos() && call.nanos() < other.nanos() + 15_000_000));
        assertThat(List.of(slow.sockets.size(), fast.sockets.size())).containsOnly(4);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aRivalThatStallsIsTakenOutAndTheOthersKeepTheirRate(int drivers) {
        FakeServer stalling = new FakeServer(clock, request -> request.nth() < 30 ? ofMillis(1) : FakeServer.NEVER);
        List<RivalResult> results = run(drivers, 40, stalling, sleeping(2));

        assertThat(results.get(0).stalled()).isTrue();
        assertThat(results.get(0).failed()).isEqualTo(4L * drivers);
        assertThat(results.get(1).stalled()).isFalse();
        assertThat(results.get(1).turns()).isGreaterThan(20);
        assertThat(results.get(1).throughput()).isCloseTo(2000.0 * drivers, withinPercentage(0.1));
    }

    @Test
    void aRivalThatIsDownGetsNothingAndHoldsNobodyUp() {
        FakeServer down = sleeping(1);
        down.refusing = true;
        List<RivalResult> results = run(1, 5, down, sleeping(2));

        assertThat(results.get(0).throughput()).isZero();
        assertThat(results.get(0).seconds()).isPositive();
        assertThat(results.get(0).drivers().get(0).errors()).containsOnlyKeys(FailureKind.REFUSED);
        assertThat(results.get(1).throughput()).isCloseTo(2000, withinPercentage(0.001));
    }

    @Test
    void turnsThatOneDriverMissesCountForNoDriver() {
        FakeServer server = oneAtATime(nth -> 200_000);
        Supplier<TurnResults> punctual = start(2, 20, server);
        Supplier<TurnResults> late = start(2, 20, server);
        clock.runAt(ofMillis(320).toNanos(), schedulers.get(1)::stop);
        finish();

        assertThat(TurnResults.byRival(List.of(punctual.get())).get(0).throughput())
                .isGreaterThan(3500);
        RivalResult both =
                TurnResults.byRival(List.of(punctual.get(), late.get())).get(0);
        assertThat(both.turns()).isEqualTo(10);
        assertThat(both.throughput()).isCloseTo(5000, withinPercentage(0.5));
    }

    @Test
    void aDriverThatStartsLateLeavesOutTheTurnsThatHavePassed() {
        clock.stall(ofMillis(100));
        Supplier<TurnResults> late = start(2, 10, sleeping(1));
        finish();

        assertThat(TurnResults.byRival(List.of(late.get())).get(0).turns()).isEqualTo(7);
    }

    private FakeServer sleeping(int millis) {
        return new FakeServer(clock, request -> ofMillis(millis));
    }

    /** A server with one worker and a queue. */
    private FakeServer oneAtATime(IntToLongFunction serviceNanos) {
        long[] freeAt = {0};
        return new FakeServer(clock, request -> {
            freeAt[0] = Math.max(freeAt[0], request.nanos()) + serviceNanos.applyAsLong(request.nth());
            return ofNanos(freeAt[0] - request.nanos());
        });
    }

    private List<RivalResult> run(int drivers, int passes, FakeServer... servers) {
        List<Supplier<TurnResults>> started = new ArrayList<>();
        for (int driver = 0; driver < drivers; driver++) {
            started.add(start(drivers, passes, servers));
        }
        finish();
        return TurnResults.byRival(started.stream().map(Supplier::get).toList());
    }

    private void finish() {
        clock.advance(Duration.ofMinutes(5));
        assertThat(runs).allMatch(CompletableFuture::isDone);
    }

    private Supplier<TurnResults> start(int drivers, int passes, FakeServer... servers) {
        Map<Integer, List<LoadWorker>> workers = new HashMap<>();
        for (FakeServer server : servers) {
            workers.put(workers.size(), List.of(worker(server)));
        }
        TurnSpec spec = new TurnSpec(schedulers.size(), drivers, servers.length, Map.of(), TURN, passes, 1);
        TurnScheduler scheduler = new TurnScheduler(spec, clock, workers);
        schedulers.add(scheduler);
        runs.add(scheduler.start(0));
        return () -> {
            Map<Integer, TurnResults.Turns> turns = new HashMap<>();
            workers.forEach((rival, own) -> turns.put(
                    rival,
                    new TurnResults.Turns(
                            own.get(0)
                                    .counters()
                                    .result(PreparedTarget.echo(List.of(), SETTINGS), 1, LoadCounters.RunFacts.NONE),
                            scheduler.rival(rival).turns,
                            scheduler.rival(rival).stalled)));
            return new TurnResults(servers.length, turns);
        };
    }

    private LoadWorker worker(FakeServer server) {
        return new LoadWorker(
                clock,
                own -> new DedicatedConnections(own, Collections.nCopies(4, server), SETTINGS.get(Keys.PIPELINE)),
                SETTINGS,
                null,
                new RequestSequence(WeightedRotation.SINGLE, new RequestNumbers(0, 0, 1)),
                Long.MAX_VALUE);
    }
}
