package rpcbench.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
    @Test
    void aFigureThatRoundsToNothingHasNoSignAndOneThingHasNoPlural() {
        assertThat(Units.figure(-0.0001)).isEqualTo("0");
        assertThat(Units.plural(1, "cell") + ", " + Units.plural(2, "cell")).isEqualTo("1 cell, 2 cells");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1k|1024",
                "1 KB|1024",
                "1KiB|1024",
                "100K|102400",
                "0.5k|512",
                "1,024|1024",
                "1m|1048576",
                "512 bytes|512"
            })
    void everySpellingOfAKilobyteIs1024Bytes(String typed, long bytes) {
        assertThat(Units.parseSize(typed)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"300ms, 300", "0.3 s, 300", "2 MIN, 120000", "5 seconds, 5000", "0, 0"})
    void timesAreReadAsPeopleTypeThem(String typed, long millis) {
        assertThat(Units.parseTime(typed)).isEqualTo(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @ValueSource(strings = {"5", "-1s", "1,5s", "soon", "", "999999999999999999h", "1e3s"})
    void aTimeThatCouldMeanSeveralThingsOrNothingIsRefused(String typed) {
        assertThatThrownBy(() -> Units.parseTime(typed))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(typed);
    }

    @Test
    void aCountWithAPointAndThreeDigitsIsAmbiguous() {
        assertThat(Units.parseCount("10,000")).isEqualTo(10_000);
        assertThatThrownBy(() -> Units.parseCount("10.000")).hasMessageContaining("ambiguous");
    }

    @Property(seed = "1", tries = 300)
    void theStoredSpellingReadsBackAsTheSameValue(@ForAll @LongRange(min = 0, max = 1L << 40) long amount) {
        assertThat(Units.parseSize(Units.formatSize(amount))).isEqualTo(amount);
        assertThat(Units.parseTime(Units.formatTime(Duration.ofNanos(amount)))).isEqualTo(Duration.ofNanos(amount));
    }
}
