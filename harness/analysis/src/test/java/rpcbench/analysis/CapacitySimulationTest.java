package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.analysis.capacity.SearchHistory;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Objective;
import rpcbench.model.capacity.CapacityGoal;

/** The whole search against simulated services whose capacity is known. */
class CapacitySimulationTest {
    private static final Settings TARGET = Settings.of(Map.of("target", "http://127.0.0.1:1/"));
    private static final Settings POISSON = TARGET.with(Keys.ARRIVAL, Choices.Arrival.POISSON);

    @ParameterizedTest
    @ValueSource(strings = {"p99<1s,errors<0.1%", "p99<4s"})
    void serviceTimesThatVaryAreNotTakenForOverload(String objective) {
        IntStream.range(0, 20).forEach(seed -> {
            Random random = new Random(seed);
            SearchHistory history =
                    new QueueSimulation(TARGET, 40, () -> 0.15 * random.nextExponential()).search(goal(objective));

            assertThat(rate(history)).as("seed %d", seed).isBetween(0.85 * 266.7, 1.05 * 266.7);
            assertThat(history.outages()).isEmpty();
        });
    }

    @Test
    void aMedianThatJumpsBetweenAFastAndASlowMethodIsNotTakenForOverload() {
        IntStream.range(0, 5).forEach(seed -> {
            Random random = new Random(seed);
            SearchHistory history =
                    new QueueSimulation(TARGET, 40, () -> random.nextBoolean() ? 0.005 : 0.295).search(goal("p99<4s"));

            assertThat(rate(history)).as("seed %d", seed).isBetween(0.85 * 266.7, 1.05 * 266.7);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOutageOfSixSecondsAtAnyMomentIsLeftOutAndReported(boolean refuses) {
        for (double start = 0.5; start < 35; start += 2.1) {
            SearchHistory history = new QueueSimulation(TARGET, 8, () -> 0.05)
                    .down(start, 6, refuses)
                    .search(goal("p99<200ms,errors<0.1%"));

            assertThat(rate(history)).as("down at %s s", start).isBetween(0.92 * 160, 1.02 * 160);
            assertThat(history.outages()).as("down at %s s", start).hasSize(1);
        }
    }

    @Test
    void aTargetThatNeverComesBackEndsTheSearchWithNoRate() {
        QueueSimulation service = new QueueSimulation(TARGET, 8, () -> 0.05).down(10, 1e6, true);

        SearchHistory history = service.search(goal("p99<200ms"));

        assertThat(history.gaveUp()).isTrue();
        assertThat(history.capacitySearch().confirmed()).isEmpty();
        assertThat(service.seconds()).isLessThan(100);
    }

    @ParameterizedTest
    @CsvSource({"10, 0.02, 200ms, p99<100ms", "2, 0.05, 5s, p90<1s", "1, 0.2, 5s, p99<4s"})
    void overloadIsNotTakenForAnOutageOrForNoise(int workers, double seconds, String timeout, String objective) {
        Settings cell = Settings.of(Map.of("target", "http://127.0.0.1:1/", "timeout", timeout));

        SearchHistory history = new QueueSimulation(cell, workers, () -> seconds).search(goal(objective));

        assertThat(rate(history) * seconds / workers).isBetween(0.92, 1.04);
        assertThat(history.outages()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"20, 1", "45, 2", "11, 0.4"})
    void aServiceThatStopsAgainAndAgainHasNoCapacity(double every, double seconds) {
        for (double first = 1; first < every; first += every / 3) {
            SearchHistory history = new QueueSimulation(POISSON, 1, () -> 0.005)
                    .down(first, seconds, false)
                    .every(every)
                    .search(goal("p99<100ms", Duration.ofMinutes(1), null));

            assertThat(history.found()).as("first at %s s", first).isEmpty();
            assertThat(history.endedByStalls()).as("first at %s s", first).isTrue();
        }
    }

    @Test
    void stallsThatTheObjectiveAllowsLeaveACapacityAndAreReported() {
        SearchHistory history = new QueueSimulation(POISSON, 1, () -> 0.005)
                .down(5, 0.5, false)
                .every(20)
                .search(goal("p90<100ms"));

        assertThat(history.found().orElseThrow().rate()).isBetween(100.0, 190.0);
        assertThat(history.stalls().orElseThrow().recur()).isTrue();
    }

    @Test
    void oneOutageMakesTheLastWindowLongEnoughToMeetAnother() {
        SearchHistory history =
                new QueueSimulation(TARGET, 8, () -> 0.05).down(10, 2, false).search(goal("p99<200ms"));

        double held = history.found().orElseThrow().step().window().toSeconds();
        double before = history.stalls().orElseThrow().seconds() - held;
        assertThat(before).isGreaterThan(10);
        assertThat(held).isGreaterThanOrEqualTo(2 * before);
    }

    @ParameterizedTest
    @ValueSource(ints = {3_000, 4_500, 6_000, 12_000})
    void aServiceThatSlowsDownOnceItsBufferIsFullGetsARateNearWhatItSustains(int buffer) {
        int[] calls = {0};
        SearchHistory history = new QueueSimulation(POISSON, 1, () -> ++calls[0] < buffer ? 0.005 : 0.025)
                .search(goal("p99<1s", Duration.ofMinutes(1), null));

        assertThat(history.found().orElseThrow().rate()).isBetween(40 / 1.8, 40.0);
    }

    @Test
    void aFewSlowCallsAreNoStall() {
        Random random = new Random(1);
        SearchHistory history =
                new QueueSimulation(POISSON, 10, () -> random.nextInt(200) == 0 ? 0.8 : 0.05).search(goal("p99<200ms"));

        assertThat(history.found()).isPresent();
        assertThat(history.stalls()).isEmpty();
    }

    @Test
    void theResultHoldsForTwoMoreMinutesOnAMachineThatHasSlowedALittle() {
        IntStream.range(0, 5).forEach(seed -> {
            double[] seconds = {0.023};
            QueueSimulation service = new QueueSimulation(POISSON, 10, () -> seconds[0]).arrivingBy(new Random(seed));
            StepResult found = service.search(goal("p99<100ms", Duration.ofMinutes(1), null))
                    .found()
                    .orElseThrow();
            seconds[0] *= 1.02;

            assertThat(found.rate()).as("seed %d", seed).isGreaterThan(0.75 * 10 / 0.023);
            assertThat(service.shareSlowerThan(Duration.ofMillis(100), found.step(), Duration.ofMinutes(2)))
                    .as("seed %d", seed)
                    .isLessThan(0.01);
        });
    }

    @Test
    void aServiceThatGetsFasterForAMinuteIsSearchedOnceItIsWarm() {
        CapacityGoal goal = goal("p99<2s", Duration.ofSeconds(10), Duration.ofMinutes(2));
        QueueSimulation[] service = new QueueSimulation[1];
        service[0] = new QueueSimulation(TARGET, 4, () -> 0.05 * Math.max(1, 3 - service[0].seconds() / 30));

        SearchHistory history = service[0].search(goal);

        assertThat(history.beganCold()).isFalse();
        assertThat(rate(history)).isBetween(0.92 * 80, 1.05 * 80);
    }

    private static CapacityGoal goal(String objective) {
        return goal(objective, Duration.ofSeconds(10), null);
    }

    private static CapacityGoal goal(String objective, Duration hold, Duration warmup) {
        return new CapacityGoal(
                Objective.parse(objective),
                null,
                Duration.ofSeconds(2),
                Duration.ofSeconds(10),
                hold,
                warmup,
                true,
                null);
    }

    /** The rate at which the bisection ended. The result is held a little below it. */
    private static double rate(SearchHistory history) {
        double best = history.capacitySearch().confirmed().orElseThrow().rate();
        assertThat(history.found().orElseThrow().rate()).isBetween(0.8 * best, 0.93 * best);
        return best;
    }
}
