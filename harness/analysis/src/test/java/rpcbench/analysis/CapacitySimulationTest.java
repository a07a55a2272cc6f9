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
import rpcbench.core.settings.Settings;
import rpcbench.model.Objective;
import rpcbench.model.capacity.CapacityGoal;

/** The whole search against simulated services whose capacity is known. */
class CapacitySimulationTest {
    private static final Settings TARGET = Settings.of(Map.of("target", "http://127.0.0.1:1/"));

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

    private static CapacityGoal goal(String objective) {
        return new CapacityGoal(
                Objective.parse(objective), null, Duration.ofSeconds(2), Duration.ofSeconds(10), true, null);
    }

    private static double rate(SearchHistory history) {
        return history.capacitySearch().confirmed().orElseThrow().rate();
    }
}
