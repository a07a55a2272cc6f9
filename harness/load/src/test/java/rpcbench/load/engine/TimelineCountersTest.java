package rpcbench.load.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;

class TimelineCountersTest {
    private static final long MILLI = 1_000_000;

    private final TimelineCounters counters =
            new TimelineCounters(new CallTimeline.Spec(List.of(100.0), Duration.ofSeconds(1)));

    @Test
    void aCallCountsWhenItWasDueAndIsSlowBeforeItEnds() {
        counters.due(250 * MILLI);
        assertThat(counters.soFar(2, 350 * MILLI).slices().get(0).slow()).containsExactly(0L);
        assertThat(counters.soFar(2, 450 * MILLI).slices().get(0).slow()).containsExactly(1L);

        counters.failed(250 * MILLI, 900 * MILLI, false);
        assertThat(counters.soFar(2, 900 * MILLI).slices()).containsExactly(new CallTally(1, 0, 1, List.of(0L), 0, 0));
    }

    @Test
    void afterTheSignalACallThatWasNeverSentHasGoneElsewhereAndOneThatWasSentIsLost() {
        counters.connectionEnds(500 * MILLI);
        assertThat(counters.serverHasLeft()).isFalse();

        counters.due(990 * MILLI);
        counters.due(1010 * MILLI);
        counters.failed(990 * MILLI, 1005 * MILLI, false);
        counters.failed(1010 * MILLI, 1011 * MILLI, true);

        CallTimeline timeline = counters.soFar(0, 2000 * MILLI);
        assertThat(counters.serverHasLeft()).isTrue();
        assertThat(timeline.afterSignal().failed()).isEqualTo(1);
        assertThat(CallTally.sum(timeline.slices()).calls()).isEqualTo(1);
    }
}
