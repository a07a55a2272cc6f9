package rpcbench.load.engine;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.model.LoadResult;
import rpcbench.model.RequestNumbers;

/** A closed loop's throughput in a window of 2 s, on a fake clock, against servers whose true rate is known. */
class WindowEdgesTest {
    private static final Duration WINDOW = Duration.ofSeconds(2);

    @ParameterizedTest
    @CsvSource({"252, 500", "272, 500", "272, 0", "51, 250", "700, 500", "1900, 500", "2400, 500"})
    void callersThatStayTogetherGetTheTrueRate(int latencyMillis, int leadInMillis) {
        LoadResult result = run(10, leadInMillis, request -> ofMillis(latencyMillis));

        assertThat(result.throughput()).isCloseTo(10 * 1000.0 / latencyMillis, withinPercentage(0.01));
    }

    @ParameterizedTest
    @CsvSource({"4, 20, 0", "4, 20, 500", "4, 20, 2000", "2, 6, 0"})
    void callersInAQueueGetTheRateOfItsWorkers(int workers, int callers, int leadInMillis) {
        LoadResult result = run(callers, leadInMillis, queueFor(workers, ofMillis(270)));

        assertThat(result.throughput()).isCloseTo(workers / 0.27, withinPercentage(0.01));
    }

    @Test
    void randomLatenciesGetTheTrueRateOnAverage() {
        Random random = new Random(7);
        double mean = IntStream.range(0, 400)
                .mapToDouble(trial -> run(10, 500, request -> ofMillis(50 + random.nextInt(401)))
                        .throughput())
                .average()
                .orElseThrow();

        assertThat(mean).isCloseTo(40, withinPercentage(1));
    }

    @Test
    void aSlowStartStaysInTheFigure() {
        LoadResult result = run(10, 0, request -> ofMillis(request.nth() < 10 ? 1005 : 10));

        assertThat(result.edgeCorrection()).isEmpty();
        assertThat(result.throughput()).isEqualTo(500);
    }

    @Test
    void callersThatTheServerKeepsWaitingAreNotTakenForServed() {
        LoadResult result = run(10, 0, request -> ofMillis(request.nth() < 2 ? 2600 : 490));

        assertThat(result.edgeCorrection()).isEmpty();
        assertThat(result.throughput()).isEqualTo(16);
    }

    /** Workers that take requests in the order of their arrival. */
    private static Function<FakeServer.Received, Duration> queueFor(int workers, Duration work) {
        PriorityQueue<Long> freeAt = new PriorityQueue<>(Collections.nCopies(workers, 0L));
        return request -> {
            long done = Math.max(freeAt.remove(), request.nanos()) + work.toNanos();
            freeAt.add(done);
            return Duration.ofNanos(done - request.nanos());
        };
    }

    private static LoadResult run(int callers, int leadInMillis, Function<FakeServer.Received, Duration> latency) {
        FakeClock clock = new FakeClock();
        LoadWorker worker = new LoadWorker(
                clock,
                own -> new DedicatedConnections(own, Collections.nCopies(callers, new FakeServer(clock, latency)), 1),
                Settings.of(Map.of("concurrency", callers)),
                null,
                new RequestSequence(WeightedRotation.SINGLE, new RequestNumbers(0, 0, 1)),
                Long.MAX_VALUE);
        Duration leadIn = ofMillis(leadInMillis);
        worker.schedule(0, leadIn.toNanos(), leadIn.plus(WINDOW).toNanos());
        clock.advance(Duration.ofSeconds(20));
        LoadCounters counters = worker.counters();
        return counters.result(
                PreparedTarget.echo(List.of(), Settings.DEFAULTS),
                WINDOW.toSeconds(),
                new LoadCounters.RunFacts(
                        0, null, Map.of(), null, null, null, counters.edgeCorrection(WINDOW.toSeconds())));
    }
}
