package rpcbench.analysis.rehearse;

import static org.assertj.core.api.Assertions.assertThat;
import static rpcbench.analysis.rehearse.Timelines.CHECK;
import static rpcbench.analysis.rehearse.Timelines.RATE;
import static rpcbench.analysis.rehearse.Timelines.seconds;
import static rpcbench.analysis.rehearse.Timelines.then;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.Extras;
import rpcbench.model.Objective;
import rpcbench.model.rehearse.StartEvent;
import rpcbench.model.rehearse.StopEvent;

class StartAndStopTest {
    @Test
    void aGoodStartPassesOnceItHasStayedGood() {
        assertThat(health(seconds(4, 0, 0)).stays()).isFalse();
        assertThat(health(seconds(8, 0, 0)).passes()).isTrue();
    }

    @Test
    void aBadStartIsHealthyFromTheEndOfItsLastBadSpell() {
        List<CallTally> relapse = then(then(seconds(2, 20, 0), seconds(3, 0, 0)), seconds(1.5, 0, 10));

        assertThat(health(then(relapse, seconds(8, 0, 0)))).isEqualTo(new StartHealth(65, true, 400));
        assertThat(health(then(relapse, seconds(7, 0, 0))).stays()).isFalse();
    }

    @Test
    void oneFailedCallFailsAStartThatKeepsItsObjective() {
        StartHealth health = health(then(seconds(0.1, 1, 0), seconds(8, 0, 0)));

        assertThat(health).isEqualTo(new StartHealth(0, true, 1));
        assertThat(health.passes()).isFalse();
    }

    @Test
    void failuresThatTheServiceAlwaysHasAreNotBlamedOnItsStart() {
        ObjectiveCheck lenient = new ObjectiveCheck(Objective.parse("errors<10%"));

        assertThat(StartHealth.of(lenient, seconds(8, 1, 0), RATE, 0).passes()).isTrue();
        assertThat(StartHealth.of(lenient, then(seconds(1, 20, 0), seconds(8, 1, 0)), RATE, 0)
                        .failed())
                .isEqualTo(190);
    }

    @Test
    void aStartIsFollowedToTheEndOfItsRamp() {
        assertThat(StartHealth.of(CHECK, seconds(30, 0, 0), RATE, 30).stays()).isFalse();
        assertThat(StartHealth.of(CHECK, seconds(35, 0, 0), RATE, 30).stays()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 0, true", "1, 0, 1, false", "0, 2, 0, true", "0, 20, 0, false"})
    void aStopIsJudgedByTheCallsThatEndAfterItsSignal(long failed, long slow, long lost, boolean passes) {
        List<CallTally> last = seconds(0.1, failed, slow);
        Extras extras = Extras.NONE
                .with(StopEvent.FIELD, new StopEvent(2, 1, false))
                .with(CallTimeline.FIELD, new CallTimeline(then(seconds(1.9, 0, 0), last), last.get(0)));
        Stop stop = Stop.of(Timelines.TRIAL.withExtras(extras), CHECK, RATE).orElseThrow();

        assertThat(stop.lost()).isEqualTo(lost);
        assertThat(stop.passes()).isEqualTo(passes);
    }

    @ParameterizedTest
    @CsvSource({"300, 320", "300, 1500", "2000, 900", "40, 300"})
    void theAdvisedWarmingIsEnoughAndNotManyTimesMore(int needed, int guess) {
        WarmingSearch search = warm(guess, needed);

        assertThat(search.cure().orElseThrow().setup().warmCalls()).isBetween(needed, 2 * needed);
    }

    /** The first second is 300 ms slower after 140 calls, and half as much for each doubling. */
    @ParameterizedTest
    @ValueSource(ints = {200, 900, 3000})
    void aWarmingAfterWhichAStartOnlyJustPassesIsNotAdvised(int guess) {
        List<Start> tries = new ArrayList<>();
        WarmingSearch search = new WarmingSearch(guess, Timelines.BOUND_MILLIS, tries);
        for (Optional<Integer> calls = search.next(); calls.isPresent(); calls = search.next()) {
            List<CallTally> first = Collections.nCopies(10, Timelines.call(300.0 * 140 / calls.get()));
            tries.add(start(
                    new StartEvent.Setup(StartEvent.Purpose.WARMING, RATE, calls.get()),
                    then(first, seconds(7, 0, 0))));
        }

        assertThat(search.cure().orElseThrow().setup().warmCalls()).isBetween(840, 2000);
    }

    @Test
    void noWarmingIsAdvisedForAServiceThatNoneCures() {
        assertThat(warm(1000, Integer.MAX_VALUE).withoutFailures()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(doubles = {150, 60, 30, 10})
    void theColdRateIsOneThatTheInstanceTook(double most) {
        List<Start> tries = new ArrayList<>();
        ColdRateSearch search = new ColdRateSearch(RATE, tries);
        for (Optional<Double> rate = search.next(); rate.isPresent(); rate = search.next()) {
            tries.add(start(new StartEvent.Setup(StartEvent.Purpose.LOWER_RATE, rate.get(), 0), rate.get() <= most));
        }

        assertThat(search.cure().orElseThrow()).isBetween(most / 2, most);
    }

    private static WarmingSearch warm(int guess, int needed) {
        List<Start> tries = new ArrayList<>();
        WarmingSearch search = new WarmingSearch(guess, Timelines.BOUND_MILLIS, tries);
        for (Optional<Integer> calls = search.next(); calls.isPresent(); calls = search.next()) {
            tries.add(
                    start(new StartEvent.Setup(StartEvent.Purpose.WARMING, RATE, calls.get()), calls.get() >= needed));
        }
        return search;
    }

    private static Start start(StartEvent.Setup setup, boolean good) {
        return start(setup, good ? seconds(8, 0, 0) : seconds(1, 20, 0));
    }

    private static Start start(StartEvent.Setup setup, List<CallTally> slices) {
        return new Start(
                Timelines.TRIAL,
                new StartEvent(setup, 1, 0, 1, 0, null),
                new CallTimeline(slices, CallTally.NONE),
                health(slices));
    }

    private static StartHealth health(List<CallTally> slices) {
        return StartHealth.of(CHECK, slices, RATE, 0);
    }
}
