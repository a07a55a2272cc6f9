package rpcbench.load.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ArrivalScheduleTest {
    @Property(seed = "4", tries = 50)
    void lanesTogetherAreDueExactlyRateTimesSeconds(
            @ForAll @IntRange(min = 1, max = 5000) int rate, @ForAll @IntRange(min = 1, max = 7) int lanes) {
        long due = IntStream.range(0, lanes)
                .mapToLong(lane -> gaps(new ArrivalSchedule(rate, lane, lanes, null), 3).length)
                .sum();
        assertThat(due).isEqualTo(3L * rate);
    }

    @Test
    void poissonGapsAverageTheRateAndAreExponential() {
        long[] gaps = gaps(new ArrivalSchedule(10_000, 0, 1, new SplittableRandom(5)), 10);
        assertThat((double) gaps.length).isCloseTo(100_000, withinPercentage(1));
        assertThat(Arrays.stream(gaps).filter(gap -> gap > 100_000).count() / (double) gaps.length)
                .isCloseTo(Math.exp(-1), within(0.01));
    }

    private static long[] gaps(ArrivalSchedule schedule, int seconds) {
        LongStream.Builder gaps = LongStream.builder();
        for (long last = 0; schedule.dueNanos() < seconds * 1_000_000_000L; schedule.advance()) {
            gaps.add(schedule.dueNanos() - last);
            last = schedule.dueNanos();
        }
        return gaps.build().toArray();
    }
}
