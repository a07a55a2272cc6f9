package rpcbench.load.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.model.LoadResult;
import rpcbench.wire.FailureKind;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** When requests are sent and how they are timed, on a fake clock. */
class LoadWorkerTest {
    private final FakeClock clock = new FakeClock();

    @Test
    void anOpenLoopSendsEachRequestWhenItIsDue() {
        FakeServer server = new FakeServer(clock, request -> ofMillis(3));
        LoadResult result = finish(start(server, ofMillis(500), Map.of("rate", 10)));

        assertThat(server.arrivalMillis()).containsExactly(0L, 100L, 200L, 300L, 400L);
        assertThat(result.latency().histogram().getMean()).isCloseTo(3e6, withinPercentage(1));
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

    private LoadWorker start(FakeServer server, Duration window, Map<String, Object> keys) {
        Settings settings = Settings.of(keys);
        LoadWorker worker = new LoadWorker(
                clock,
                Collections.nCopies(settings.get(Keys.CONCURRENCY), server),
                settings,
                settings.get(Keys.RATE)
                        .map(rate -> new ArrivalSchedule(rate, 0, 1, null))
                        .orElse(null),
                new RequestSequence(WeightedRotation.SINGLE, 0, 1),
                Long.MAX_VALUE);
        worker.schedule(0, 0, window.toNanos());
        return worker;
    }

    private LoadResult finish(LoadWorker worker) {
        clock.advance(ofSeconds(60));
        assertThat(worker.finished()).isDone();
        return worker.counters().result(PreparedTarget.echo(List.of(), Settings.DEFAULTS), 1, 0, null, Map.of(), null);
    }
}
