package rpcbench.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;

class LoadShapeSyntaxTest {
    @Test
    void stagesHaveOneStoredSpelling() {
        Stages stages = Stages.parse(" 100/s : 10 S, 0 .. 0.5:2m ,7..7:500ms");

        assertThat(stages).hasToString("100:10s,0..0.5:120s,7:500ms").isEqualTo(Stages.parse(stages.toString()));
        assertThat(stages.requestsUntil(70)).isEqualTo(1007.5);
    }

    @Test
    void aPercentileIsALimitOnTheShareOfSlowRequests() {
        AbortRule rule = AbortRule.parse("Errors > 5 %, P99>2s");

        assertThat(rule).hasToString("errors>5%,p99>2s");
        assertThat(rule.terms()).noneMatch(term -> term.isMet(1, 100) || term.isMet(0, 0));
        assertThat(rule.terms()).extracting(term -> term.isMet(2, 100)).containsExactly(false, true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stages   | 1,000:10s     | write 1000
            stages   | 100           | is not a stage
            stages   | 100:10s,      | is not a stage
            stages   | 0:10s         | every rate is 0
            stages   | 100:1ms       | out of range
            stages   | 1:20h,1:20h   | the limit is 24h
            abort-on | errors<5%     | is not a term
            abort-on | errors        | put the terms in quotes
            abort-on | errors>100%   | can never be met
            """)
    void aBadValueIsRefusedWithItsCause(String key, String typed, String message) {
        assertThatThrownBy(() -> Keys.named(key).canonical(typed))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(key)
                .hasMessageContaining(message);
    }
}
