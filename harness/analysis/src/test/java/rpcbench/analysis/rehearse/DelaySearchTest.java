package rpcbench.analysis.rehearse;

import static org.assertj.core.api.Assertions.assertThat;
import static rpcbench.analysis.rehearse.Timelines.CHECK;
import static rpcbench.analysis.rehearse.Timelines.RATE;
import static rpcbench.analysis.rehearse.Timelines.seconds;
import static rpcbench.analysis.rehearse.Timelines.then;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.DependencyTraffic;
import rpcbench.model.rehearse.DelayEvent;

class DelaySearchTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @CsvSource({"10, 0", "10, 10", "4, 2", "40, 5"})
    void theToleratedDelayOfAPoolIsJustUnderWhatLittlesLawAllows(int connections, double ownMillis) {
        double known = 1000 * connections / RATE - ownMillis;
        for (int run = 0; run < 3; run++) {
            DelaySearch search = search(setup -> pool(setup, connections, ownMillis));

            assertThat(search.toleratedMillis().orElseThrow()).isBetween(0.8 * known, 1.02 * known);
            assertThat(search.worst().orElseThrow().event().setup().purpose()).isEqualTo(DelayEvent.Purpose.OVERLOAD);
        }
    }

    @Test
    void withoutAPoolTheBoundItselfIsTheLimit() {
        assertThat(search(setup -> pool(setup, 500, 20)).toleratedMillis().orElseThrow())
                .isBetween(430.0, 480.0);
    }

    @Test
    void oneNearMissDoesNotEndTheSearch() {
        AtomicBoolean paused = new AtomicBoolean();
        DelaySearch search = search(setup ->
                paused.getAndSet(true) ? pool(setup, 40, 0) : tried(setup, DelayEvent.Outcome.MISSED, 100, true));

        assertThat(search.toleratedMillis().orElseThrow()).isGreaterThan(160);
    }

    @Test
    void aDependencyThatGetsNoCallsHasNoFigure() {
        DelaySearch search = search(setup -> tried(setup, DelayEvent.Outcome.HELD, 0, true));

        assertThat(search.tries()).hasSize(1);
        assertThat(search.toleratedMillis()).isEmpty();
    }

    @Test
    void aServiceThatNeverComesBackIsSaidNotTo() {
        DelaySearch search = search(setup -> setup.millis() <= 100
                ? tried(setup, DelayEvent.Outcome.HELD, 100, true)
                : tried(setup, DelayEvent.Outcome.BROKE, 100, false));

        assertThat(search.toleratedMillis().orElseThrow()).isBetween(80.0, 100.0);
        assertThat(search.worst().orElseThrow().recovered()).isFalse();
    }

    @Test
    void recoveryCountsFromTheEndOfTheDelay() {
        DelayCheck check = check(new DelayEvent.Setup("stock", DelayEvent.Purpose.OVERLOAD, 80));
        Function<Double, Optional<Double>> afterGood = good -> check.recoverySeconds(
                new CallTimeline(then(seconds(8, 0, 20), seconds(good, 0, 0)), CallTally.NONE), 60);

        assertThat(afterGood.apply(3.0)).isEmpty();
        assertThat(afterGood.apply(6.0)).contains(2.0);
    }

    private static DelaySearch search(Function<DelayEvent.Setup, Delay> service) {
        List<Delay> tries = new ArrayList<>();
        DelaySearch search = new DelaySearch("stock", Timelines.BOUND_MILLIS, tries);
        for (Optional<DelayEvent.Setup> next = search.next(); next.isPresent(); next = search.next()) {
            tries.add(service.apply(next.get()));
        }
        return search;
    }

    /** Poisson arrivals that each hold a connection for the delay and their own time. */
    private Delay pool(DelayEvent.Setup setup, int connections, double ownMillis) {
        DelayCheck check = check(setup);
        Queue<Double> freeAt = new PriorityQueue<>(Collections.nCopies(connections, 0.0));
        List<CallTally> slices =
                new ArrayList<>(Collections.nCopies(CallTimeline.slicesIn(check.seconds()) + 1, CallTally.NONE));
        for (double due = 0; due < 100 * slices.size(); due += 1000 * random.nextExponential() / RATE) {
            double end = Math.max(due, freeAt.remove()) + setup.millis() + ownMillis;
            freeAt.add(end);
            int slice = (int) (due / 100);
            slices.set(slice, slices.get(slice).plus(Timelines.call(end - due)));
        }
        return tried(
                setup, check.outcome(new CallTimeline(slices, CallTally.NONE)).orElseThrow(), 100, true);
    }

    private static DelayCheck check(DelayEvent.Setup setup) {
        return new DelayCheck(CHECK, setup, RATE, Duration.ofSeconds(5));
    }

    private static Delay tried(DelayEvent.Setup setup, DelayEvent.Outcome outcome, long replies, boolean recovers) {
        return new Delay(
                Timelines.TRIAL,
                new DelayEvent(setup, outcome, 4, new DependencyTraffic(replies, 10), 0, recovers ? 0.0 : null, null));
    }
}
