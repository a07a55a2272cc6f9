package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.capacity.BurstResult;
import rpcbench.analysis.capacity.SafeRate;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Objective;
import rpcbench.model.capacity.BurstGoal;
import rpcbench.model.capacity.CapacityGoal;

/** The search against a simulated service with 10 workers at about 20 ms a call, so 500 calls a second, and a time-out of 200 ms. */
class SafeRateSimulationTest {
    private static final CapacityGoal GOAL = new CapacityGoal(
            Objective.parse("p99<100ms"),
            null,
            Duration.ofSeconds(2),
            Duration.ofSeconds(10),
            Duration.ofSeconds(10),
            null,
            true,
            new BurstGoal(Duration.ofSeconds(1), Duration.ofSeconds(20)));

    @ParameterizedTest
    @CsvSource({
        "0, unbounded, none, 401, 500",
        "2, unbounded, none, 90, 167",
        "2, 20, none, 401, 500",
        "2, unbounded, 100ms, 401, 500"
    })
    void retriesLowerTheSafeRateUnlessTheServiceShedsItsBacklog(
            int retries, String queue, String maxWait, double least, double most) {
        QueueSimulation service = service(Map.of("retries", retries, "queue", queue, "max-queue-wait", maxWait));

        SafeRate found = service.searchSafeRate(GOAL);

        assertThat(found.rate().orElseThrow()).isBetween(least, most);
        assertThat(found.caveats()).isEmpty();
        assertThat(found.bursts()).as("each burst meets a drained service").allMatch(BurstResult::startedWell);
        assertThat(found.bursts())
                .filteredOn(burst -> burst.rate() == found.rate().orElseThrow())
                .hasSize(3)
                .allMatch(BurstResult::recovered);
        assertThat(service.seconds())
                .as("simulated seconds, with two bursts that confirm")
                .isLessThan(300);
    }

    @Test
    void aRateThatRecoveredFromItsFirstBurstOnlyIsNotSafe() {
        QueueSimulation calm = service(Map.of());
        double lucky = calm.searchSafeRate(GOAL).rate().orElseThrow();

        SafeRate found = service(Map.of()).down(calm.seconds() - 18, 20, false).searchSafeRate(GOAL);

        assertThat(found.bursts()).anyMatch(burst -> burst.rate() == lucky && burst.recovered());
        assertThat(found.rate().orElseThrow()).isPositive().isLessThan(lucky);
    }

    @Test
    void theRateThatDoesNotRecoverShowsRetriesAndAbandonedCalls() {
        BurstResult failed = service(Map.of("retries", 2))
                .searchSafeRate(GOAL)
                .lowestNotRecovered()
                .orElseThrow();

        assertThat(failed.callsPerRequest()).isBetween(2.5, 3.0);
        assertThat(failed.abandonedShare()).isGreaterThan(0.9);
    }

    @Test
    void aServiceThatNeverDrainsGetsNoMoreBurstsAndNoSafeRate() {
        QueueSimulation calm = service(Map.of());
        calm.search(GOAL);

        SafeRate found = service(Map.of()).down(calm.seconds() + 5, 1e6, false).searchSafeRate(GOAL);

        assertThat(found.bursts()).hasSize(1);
        assertThat(found.gaveUpAfter()).isPresent();
        assertThat(found.rate()).isEmpty();
    }

    @Test
    void aServiceThatServesFewConnectionsIsSearchedWithThoseAndSaysSo() {
        SafeRate found = service(Map.of("retries", 2)).servingOnly(40).searchSafeRate(GOAL);

        assertThat(found.rate().orElseThrow()).isPositive();
        assertThat(found.caveats()).singleElement().asString().contains("held some calls back");
    }

    private static QueueSimulation service(Map<String, ?> settings) {
        Random random = new Random(1);
        Settings cell = Settings.of(settings)
                .withText(Keys.TARGET, "http://127.0.0.1:1/")
                .withText(Keys.TIMEOUT, "200ms");
        return new QueueSimulation(cell, 10, () -> 0.02 + 0.0004 * random.nextDouble());
    }
}
