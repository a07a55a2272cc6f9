package rpcbench.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;

class WorkloadTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cpu:300us+sleep:20ms | cpu:300us+sleep:20ms",
                "Sleep: 20 ms + CPU: 0.3ms | cpu:300us+sleep:20ms",
                "sum:100+sleep:1ms,1%:1s | sum:100+sleep:1ms,1%:1s",
                "cpu:0+sleep:5ms | sleep:5ms",
                "cpu:20us+sleep:0 | cpu:20us",
                "none | none"
            })
    void aWorkloadHasOneStoredSpelling(String typed, String stored) {
        assertThat(Workload.parse(typed)).hasToString(stored).isEqualTo(Workload.parse(stored));
    }

    @ParameterizedTest
    @CsvSource({
        "cpu:300, a time with its unit",
        "cpu:1ms+, is not sum:COUNT",
        "cpu, is not sum:COUNT",
        "sleep:1ms+sleep:2ms, has sleep twice",
        "cpu:1ms+sum:5, use sum or cpu",
        "cpu:1h, out of range"
    })
    void aWrongWorkloadIsRefusedWithItsCause(String typed, String cause) {
        assertThatThrownBy(() -> Workload.parse(typed))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }
}
