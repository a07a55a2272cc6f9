package rpcbench.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.model.watch.ServiceReading.Figure;

class MetricsSeriesTest {
    private final MetricsSeries series = new MetricsSeries();

    @ParameterizedTest
    @CsvSource({
        "100 101 102 103, 1 1 1 1, false",
        "100 101 0.5 1.5, 1 1 9 9, false",
        "100 5000 102 5002, 1 1 1 1, true",
        "100 101 5000 5001, 1 1 1 1, true",
        "5000 5001 100 101, 1 1 1 1, true",
        "100 101 102 103, 1 2 1 2, true"
    })
    void totalsOfSeveralInstancesAreLeftOutAndThoseOfARestartedOneAreNot(String cpu, String starts, boolean several) {
        for (int i = 0; i < 4; i++) {
            series.add(
                    i,
                    new MetricsPage("system_cpu_count 4\nprocess_cpu_seconds_total %s\nprocess_start_time_seconds %s\n"
                            .formatted(cpu.split(" ", -1)[i], starts.split(" ", -1)[i])));
        }

        assertThat(series.hasSeveralInstances()).isEqualTo(several);
        assertThat(values(Figure.CPU_SECONDS)).hasSize(several ? 0 : 4);
    }

    @ParameterizedTest
    @CsvSource({"9e9 9e9 9e9, , ", "9e9 9e9 9.5e9, , ", "9e9 9e9 9e9, 1e8 2e8 3e8, 2e8", "9e9 9e9 9.3e9, 1e8 2e8 0, 2e8"
    })
    void allocationIsNotZeroBetweenCollections(String collected, String eden, Double expected) {
        for (int i = 0; i < 3; i++) {
            series.add(
                    i,
                    new MetricsPage(
                            "jvm_gc_memory_allocated_bytes_total " + collected.split(" ", -1)[i] + "\n"
                                    + (eden == null
                                            ? ""
                                            : "jvm_memory_used_bytes{area=\"heap\",id=\"G1 Eden Space\"} "
                                                    + eden.split(" ", -1)[i])));
        }

        List<Double> totals = values(Figure.ALLOCATED_BYTES);
        assertThat(totals.isEmpty() ? null : totals.get(2) - totals.get(0)).isEqualTo(expected);
    }

    private List<Double> values(Figure figure) {
        return series.readings().stream()
                .flatMap(reading -> reading.get(figure).stream())
                .toList();
    }
}
