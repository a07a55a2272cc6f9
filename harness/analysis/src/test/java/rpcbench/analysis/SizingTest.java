package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.analysis.capacity.CapacitySearch;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.sizing.Demand;
import rpcbench.analysis.sizing.ErlangC;
import rpcbench.analysis.sizing.TermResult;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.LoadResult;
import rpcbench.model.Objective;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.capacity.CapacityGoal.Phase;

class SizingTest {
    private static final CapacityGoal SEARCH = new CapacityGoal(
            Objective.parse("P99 < 100 ms, errors<0.1%"),
            null,
            Duration.ofSeconds(2),
            Duration.ofSeconds(10),
            Duration.ofMinutes(1),
            null,
            true,
            null);

    @Property(tries = 200, seed = "7")
    void theSearchBracketsAnyCapacityWithinFivePercent(
            @ForAll @IntRange(min = 5, max = 500_000) int capacity,
            @ForAll @IntRange(min = 50, max = 100) int percentOfCeiling) {
        CapacitySearch search = search(capacity * 100.0 / percentOfCeiling, step -> step.rate() <= capacity);

        assertThat(search.confirmed().orElseThrow().rate()).isBetween(capacity / 1.05, (double) capacity);
        assertThat(search.lowestMiss().orElseThrow().rate())
                .isGreaterThan(capacity)
                .isLessThan(capacity * 1.05);
    }

    @Test
    void aRateThatHoldsOnlyBrieflyIsNotTheAnswer() {
        CapacitySearch search = search(1000, step -> step.rate() <= (step.phase() == Phase.CONFIRM ? 800 : 1000));

        assertThat(search.confirmed().orElseThrow().rate()).isBetween(700.0, 800.0);
    }

    @Test
    void whenNothingMeetsTheObjectiveTheSearchEndsSoonWithNoRate() {
        CapacitySearch search = search(1000, step -> false);

        assertThat(search.confirmed()).isEmpty();
        assertThat(search.results()).hasSizeLessThan(12);
    }

    @Test
    void aGrowingBacklogFailsAStepThatALooseObjectiveWouldPass() {
        Function<Double, StepResult> withSlope = millisASecond -> StepResult.of(
                Objective.parse("p99<5s"),
                Settings.DEFAULTS,
                new TrialRecord(
                        0,
                        1,
                        1,
                        1,
                        0,
                        null,
                        List.of(Runs.result(
                                10, Math.round(100 - millisASecond / 10), Map.of(), Runs.latencies(Map.of(20, 100)))),
                        List.of(IntStream.rangeClosed(1, 10)
                                .mapToObj(second -> new Tick(
                                        second,
                                        1,
                                        10,
                                        10,
                                        Map.of(),
                                        (second == 9 ? 900 : 20) + second * millisASecond,
                                        0,
                                        0))
                                .toList()),
                        List.of(),
                        List.of(),
                        Extras.NONE.with(
                                CapacityGoal.Step.FIELD,
                                new CapacityGoal.Step(
                                        Phase.CONFIRM, 10.0, 10, Duration.ZERO, Duration.ofSeconds(10)))));

        assertThat(withSlope.apply(30.0).missed()).containsExactly("the backlog grew");
        assertThat(withSlope.apply(0.0).missed()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0, p99<20ms, true",
        "5, p99<20ms, false",
        "11, p99<1s, false",
        "1, errors<0.1%, true",
        "2, errors<0.1%, false",
        "0, errors<0%, true",
        "1, max<1s, false",
        "0, throughput>1000, false",
        "0, 'throughput>=1,000', true"
    })
    void aFailureCountsAsInfinitelySlow(long failed, String objective, boolean met) {
        LoadResult result =
                Runs.result(1, 1000, Map.of(FailureKind.RESET, failed), Runs.latencies(Map.of(10, 992, 50, 8)));

        assertThat(TermResult.of(Objective.parse(objective), Traffic.of(result)))
                .singleElement()
                .matches(term -> term.isMet() == met);
    }

    @Test
    void aPercentileThatFallsOnAFailedRequestIsSaidInWords() {
        Objective.Term term = Objective.parse("p99<20ms").terms().get(0);

        assertThat(new TermResult(term, Double.POSITIVE_INFINITY).describe("p99<20ms"))
                .isEqualTo("too many requests failed for p99<20ms to hold");
        assertThat(new TermResult(term, 250).describe("it")).isEqualTo("it was 250 ms");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "p99<20", "errors<0.1", "p99>20ms", "p0<1s", "p99<20ms,", "latency<1s"})
    void anObjectiveThatCouldMeanTwoThingsIsRefused(String typed) {
        assertThatThrownBy(() -> Objective.parse(typed)).isInstanceOf(BadInputException.class);
    }

    @Test
    void theArithmeticGivesTheTextbookFigures() {
        double peak = Demand.peakRate(30e6, 0.8, 0.2);
        ErlangC small = ErlangC.of(2, Duration.ofSeconds(1), null, 1);

        assertThat(Math.round(peak)).isEqualTo(1389);
        assertThat(List.of(
                        Demand.machines(peak, 69, 1), Demand.machines(peak, 69, 0.7), Demand.machines(2100, 100, 0.7)))
                .containsExactly(21L, 29L, 30L);
        assertThat(small.recommended()).isEqualTo(5);
        assertThat(small.waiting()).isCloseTo(4.0 / 67, within(1e-9));
        assertThat(ErlangC.of(1000, Duration.ofMillis(300), Duration.ofSeconds(1), 1)
                        .minimum())
                .isEqualTo(301);
        assertThat(ErlangC.of(1000, Duration.ofMillis(300), Duration.ofMillis(301), 1)
                        .recommended())
                .isGreaterThan(ErlangC.of(1000, Duration.ofMillis(300), null, 1).recommended());
        assertThatThrownBy(() -> ErlangC.of(1, Duration.ofSeconds(1), Duration.ofSeconds(1), 1))
                .hasMessageContaining("never ends within");
    }

    /** Against a made-up target whose closed loop carries the ceiling. */
    private static CapacitySearch search(double ceiling, Predicate<CapacityGoal.Step> holds) {
        CapacitySearch search = new CapacitySearch(SEARCH, Settings.DEFAULTS, new ArrayList<>());
        for (Optional<CapacityGoal.Step> next = search.next(); next.isPresent(); next = search.next()) {
            CapacityGoal.Step step = next.get();
            search.results()
                    .add(new StepResult(
                            step,
                            step.rate() == null || holds.test(step) ? List.of() : List.of("slow"),
                            false,
                            Math.round(ceiling),
                            0.001,
                            false,
                            false,
                            false,
                            List.of()));
        }
        return search;
    }
}
