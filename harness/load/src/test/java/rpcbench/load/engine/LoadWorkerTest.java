package rpcbench.load.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.netty.handler.codec.DecoderException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.AbortRule;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.model.DataPosition;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RequestNumbers;

/** When requests are sent and how they are timed, on a fake clock. */
class LoadWorkerTest {
    private static final int SPARE_CONNECTIONS = 90;

    private final FakeClock clock = new FakeClock();
    private WeightedRotation rotation = WeightedRotation.SINGLE;
    private double seconds;

    @Test
    void anOpenLoopSendsEachRequestWhenItIsDue() {
        FakeServer server = new FakeServer(clock, request -> ofMillis(3));
        LoadResult result = finish(start(server, ofMillis(500), Map.of("rate", 10)));

        assertThat(server.arrivalMillis()).containsExactly(0L, 100L, 200L, 300L, 400L);
        assertThat(result.latency().histogram().getMean()).isCloseTo(3e6, withinPercentage(1));
    }

    @Test
    void anOpenLoopAddsTheConnectionsThatItsRateNeedsAndNoMore() {
        FakeServer server = new FakeServer(clock, request -> ofMillis(100));
        LoadResult result = finish(start(server, ofSeconds(2), Map.of("rate", 300, "concurrency", "auto")));

        assertThat(result.ok()).isEqualTo(600);
        assertThat(result.latency().histogram().getMaxValue() / 1e6).isLessThan(103);
        assertThat(server.sockets).hasSizeBetween(30, 33);
    }

    @Test
    void anOpenLoopAddsNoConnectionsToCatchUpAfterItsOwnPause() {
        FakeServer server = new FakeServer(clock, request -> ofMillis(2));
        LoadWorker worker = start(server, ofSeconds(1), Map.of("rate", 1000, "concurrency", "auto"));
        clock.advance(ofMillis(50));
        clock.stall(ofMillis(300));

        assertThat(finish(worker).ok()).isEqualTo(1000);
        assertThat(server.sockets).hasSize(10);
    }

    @Test
    void anOpenLoopStopsAddingConnectionsAtItsLimit() {
        FakeServer server = new FakeServer(clock, request -> ofSeconds(3));
        finish(start(server, ofSeconds(1), Map.of("rate", 300, "concurrency", "auto", "timeout", "30s")));

        assertThat(server.sockets).hasSize(10 + SPARE_CONNECTIONS);
    }

    @Test
    void aClosedLoopSendsTheNextRequestWhenTheLastIsAnswered() {
        FakeServer server = new FakeServer(clock, request -> ofMillis(30));
        LoadResult result = finish(start(server, ofMillis(100), Map.of("concurrency", 1)));

        assertThat(server.arrivalMillis()).containsExactly(0L, 30L, 60L, 90L);
        assertThat(List.of(result.ok(), result.okInWindow())).containsExactly(4L, 3L);
    }

    @Test
    void aPauseOfTheGeneratorDelaysRequestsButDropsNone() {
        FakeServer server = new FakeServer(clock, request -> Duration.ZERO);
        LoadWorker worker = start(server, ofMillis(500), Map.of("rate", 10));
        clock.advance(ofMillis(50));
        clock.stall(ofMillis(300));
        LoadResult result = finish(worker);

        assertThat(server.arrivalMillis()).containsExactly(0L, 350L, 350L, 350L, 400L);
        assertThat((double) result.latency().histogram().getMaxValue()).isCloseTo(250e6, withinPercentage(1));
    }

    @Test
    void aRequestThatFindsNoFreeConnectionBeforeItsDeadlineIsUnsent() {
        FakeServer server = new FakeServer(clock, request -> FakeServer.NEVER);
        LoadResult result =
                finish(start(server, ofMillis(100), Map.of("rate", 100, "concurrency", 1, "driver-timeout", "205ms")));

        assertThat(server.arrivalMillis()).containsExactly(0L, 205L);
        assertThat(result.errors()).containsOnly(entry(FailureKind.TIMEOUT, 2L), entry(FailureKind.UNSENT, 8L));
    }

    @Test
    void theProtocolIsToldOfACallThatIsGivenUpOnAConnectionThatStaysOpen() {
        FakeServer server = new FakeServer(clock, request -> request.nth() == 0 ? FakeServer.NEVER : ofMillis(30));
        LoadResult result = finish(
                start(server, ofMillis(300), Map.of("concurrency", 1, "pipeline", 2, "driver-timeout", "100ms")));

        assertThat(server.cancelled).containsExactly(server.received.get(0).id());
        assertThat(server.sockets).hasSize(1);
        assertThat(result.errors()).containsOnly(entry(FailureKind.TIMEOUT, 1L));
    }

    @Test
    void aClosedLoopDoesNotSpinOnAServerThatRefusesConnections() {
        FakeServer server = new FakeServer(clock, request -> Duration.ZERO);
        server.refusing = true;

        assertThat(finish(start(server, ofMillis(100), Map.of("concurrency", 1)))
                        .errors())
                .containsOnly(entry(FailureKind.REFUSED, 10L));
    }

    @Test
    void aRetryGetsAFreshTimeOutAndTheRequestIsTimedFromWhenItWasFirstDue() {
        FakeServer server = new FakeServer(clock, request -> request.nth() < 2 ? FakeServer.NEVER : ofMillis(90));
        LoadResult result = finish(start(server, ofMillis(10), direct("rate", 1, "retries", 2, "timeout", "100ms")));

        assertThat(server.arrivalMillis()).containsExactly(0L, 100L, 200L);
        assertThat(server.received).extracting(FakeServer.Received::number).containsOnly(0L);
        assertThat(List.of(result.ok(), result.failed(), result.detail().attempts()))
                .containsExactly(1L, 0L, 3L);
        assertThat(result.latency().histogram().getMean()).isCloseTo(290e6, withinPercentage(1));
        assertThat(result.detail().waitNanos()).isZero();
    }

    @Test
    void aRequestWhoseAttemptsAllFailIsOneFailure() {
        FakeServer server = new FakeServer(clock, request -> ofMillis(150));
        LoadResult result = finish(start(
                server,
                ofSeconds(1),
                direct("rate", 10, "retries", 2, "timeout", "100ms", "pipeline", 8, "concurrency", 1)));

        assertThat(result.errors()).containsOnly(entry(FailureKind.TIMEOUT, 10L));
        assertThat(result.detail().attempts()).isEqualTo(30).isEqualTo(server.received.size());
    }

    @Test
    void aLostConnectionIsRetriedAtOnce() {
        FakeServer server = new FakeServer(clock, request -> ofMillis(50));
        LoadWorker worker = start(server, ofMillis(10), direct("rate", 1, "retries", 1));
        clock.advance(ofMillis(23));
        server.sockets.get(0).close().syncUninterruptibly();

        assertThat(finish(worker).ok()).isEqualTo(1);
        assertThat(server.arrivalMillis()).containsExactly(0L, 23L);
    }

    @Test
    void theGeneratorLeavesRetriesToAConsumer() {
        FakeServer server = new FakeServer(clock, request -> FakeServer.NEVER);
        finish(start(server, ofMillis(10), Map.of("rate", 1, "retries", 2, "path", "consumer")));

        assertThat(server.received).hasSize(1);
    }

    @Test
    void eachStageHasTheRequestsOfItsScheduleAndTheirOutcomes() {
        FakeServer server = new FakeServer(clock, request -> request.nanos() >= 5e9 ? FakeServer.NEVER : ofMillis(1));
        LoadResult result =
                finish(start(server, ofSeconds(6), direct("stages", "100:1s,0:1s,0..200:2s,200..100:1s,5:1s")));

        assertThat(result.detail().stages()).extracting(LoadResult::ok).containsExactly(100L, 0L, 200L, 150L, 0L);
        assertThat(result.detail().stages()).extracting(LoadResult::failed).containsExactly(0L, 0L, 0L, 0L, 5L);
        assertThat(result.detail().stages()).extracting(LoadResult::seconds).containsExactly(1.0, 1.0, 2.0, 1.0, 1.0);
        // The first half of a ramp from 0 holds a quarter of its requests.
        assertThat(server.arrivalMillis())
                .filteredOn(millis -> millis >= 2000 && millis < 3000)
                .hasSize(50);
    }

    @ParameterizedTest
    @CsvSource({
        "errors>5%, refuses, 11",
        "p99>2s, hangs, 13",
        "errors>5%, hangs, 16",
        "p99>2s, refuses, 0",
        "'errors>5%,max>2s', serves, 0"
    })
    void theGuardSeesATargetThatGoesBadAfterTenSeconds(String rule, String behaviour, int abortsAt) {
        FakeServer server = new FakeServer(
                clock, request -> behaviour.equals("hangs") && request.nanos() > 10e9 ? FakeServer.NEVER : ofMillis(1));
        LoadWorker worker = start(server, ofSeconds(20), direct("rate", 100, "concurrency", 600, "timeout", "5s"));
        AbortGuard guard = new AbortGuard(AbortRule.parse(rule));
        int found = 0;
        for (int second = 1; second <= 20 && found == 0; second++) {
            clock.advance(ofSeconds(1));
            found = guard.check(action -> action.accept(worker)).isPresent() ? second : 0;
            if (second == 10 && behaviour.equals("refuses")) {
                server.refusing = true;
                server.sockets.forEach(socket -> socket.close().syncUninterruptibly());
            }
        }

        assertThat(found).isEqualTo(abortsAt);
    }

    @Test
    void aHaltedWorkerSendsNeitherItsBacklogNorRetries() {
        FakeServer server = new FakeServer(clock, request -> FakeServer.NEVER);
        LoadWorker worker = start(server, ofSeconds(10), direct("rate", 10, "concurrency", 1, "retries", 2));
        clock.advance(ofMillis(950));
        worker.halt();

        assertThat(finish(worker).errors()).containsOnly(entry(FailureKind.TIMEOUT, 1L), entry(FailureKind.UNSENT, 9L));
        assertThat(server.received).hasSize(1);
    }

    @Test
    void rowsThatMayNotBeReusedEndTheLoad() {
        rotation = WeightedRotation.SINGLE.withRows("users.csv", 25, false);
        FakeServer server = new FakeServer(clock, request -> ofMillis(1));
        LoadWorker worker = start(server, ofSeconds(10), direct("concurrency", 4));

        assertThat(finish(worker).ok()).isEqualTo(25);
        assertThat(worker.cannotGoOn().getNow("")).contains("25 rows of users.csv");
    }

    @Test
    void theGeneratorsOwnLackOfMemoryEndsTheLoadAndIsNotBlamedOnTheServer() {
        FakeServer server = new FakeServer(clock, request -> {
            if (request.nth() == 3) {
                throw new OutOfMemoryError("Cannot reserve direct buffer memory");
            }
            return FakeServer.NEVER;
        });
        LoadWorker writing = start(server, ofSeconds(10), direct("concurrency", 10));
        assertThat(finish(writing).errors()).containsOnly(entry(FailureKind.UNSENT, 10L));
        assertThat(writing.cannotGoOn()).isCompletedWithValue(LoadWorker.OUT_OF_MEMORY);
    }

    @Test
    void runningOutOfMemoryWhileReadingIsNoBadReply() {
        FakeServer server = new FakeServer(clock, request -> FakeServer.NEVER);
        LoadWorker worker = start(server, ofSeconds(10), direct("concurrency", 2));
        clock.advance(ofMillis(5));
        server.sockets.get(0).pipeline().fireExceptionCaught(new DecoderException(new OutOfMemoryError()));

        assertThat(finish(worker).errors()).containsOnly(entry(FailureKind.UNSENT, 2L));
    }

    /** Keys and values in turn, for a load that goes straight to the server. */
    private static Map<String, Object> direct(Object... keysAndValues) {
        Map<String, Object> keys = new HashMap<>(Map.of("path", "direct"));
        for (int i = 0; i < keysAndValues.length; i += 2) {
            keys.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return keys;
    }

    private LoadWorker start(FakeServer server, Duration window, Map<String, Object> keys) {
        Settings settings = Settings.of(keys);
        LoadWorker worker = new LoadWorker(
                clock,
                own -> new DedicatedConnections(
                                own,
                                Collections.nCopies(settings.get(Keys.CONCURRENCY), server),
                                settings.get(Keys.PIPELINE))
                        .withSpare(Collections.<Connector>nCopies(
                                        Concurrency.grows(settings) ? SPARE_CONNECTIONS : 0, server)
                                .iterator()),
                settings,
                ArrivalSchedule.of(new LoadSpec(settings, List.of(), Duration.ZERO, window, null, 0, 1, false), 0),
                new RequestSequence(rotation, new RequestNumbers(0, 0, 1)),
                Long.MAX_VALUE);
        worker.schedule(0, 0, window.toNanos());
        seconds = window.toMillis() / 1e3;
        return worker;
    }

    private LoadResult finish(LoadWorker worker) {
        clock.advance(ofSeconds(60));
        assertThat(worker.finished()).isDone();
        return worker.counters()
                .result(
                        PreparedTarget.echo(List.of(), Settings.DEFAULTS),
                        seconds,
                        new LoadCounters.RunFacts(0, null, Map.of(), null, new DataPosition(0, List.of()), null, null));
    }
}
