package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.studies.SoakTrend;
import rpcbench.analysis.studies.Study;
import rpcbench.model.Extras;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.process.control.Census;
import rpcbench.process.control.Sample;

class SoakTrendTest {
    private static final long MB = 1 << 20;

    @Test
    void onlyGrowthThatGoesOnIsFlagged() {
        assertThat(worsening(second -> 50 + second, second -> 20, 170)).containsExactly("provider heap after GC");
        assertThat(worsening(second -> 50, second -> 20 + second, 50))
                .containsExactly("provider descriptors", "provider threads");
        assertThat(worsening(second -> 50 + second % 40, second -> second < 60 ? 20 : 200, 170))
                .as("a saw and a step")
                .isEmpty();
        assertThat(worsening(second -> 50 + second, second -> 20, 51))
                .as("garbage that a full collection frees")
                .isEmpty();
    }

    @Test
    void aLeakIsSeenInATrialWithOnlyTwoCollections() {
        assertThat(worsening(second -> 50 + second / 45 * 40, second -> 20, 170))
                .containsExactly("provider heap after GC");
        assertThat(worsening(second -> second < 90 ? 50 : 170, second -> 20, 170))
                .as("one step")
                .isEmpty();
    }

    @Test
    void aHeapThatRoseIsNoLeakUntilFullCollectionsConfirmIt() {
        assertThat(trends(second -> 50 + second, second -> 20, List.of()))
                .noneMatch(SoakTrend::worsening)
                .filteredOn(SoakTrend::unconfirmed)
                .extracting(SoakTrend::figure)
                .containsExactly("provider heap after GC");
    }

    private static List<String> worsening(IntUnaryOperator heap, IntUnaryOperator count, long liveAtEnd) {
        Extras.Footprint footprint = new Extras.Footprint(
                "provider", new Census(50 * MB, 0, 0, 0, 0), new Census(liveAtEnd * MB, 0, 0, 0, 0));
        return trends(heap, count, List.of(footprint)).stream()
                .filter(SoakTrend::worsening)
                .map(SoakTrend::figure)
                .toList();
    }

    private static List<SoakTrend> trends(
            IntUnaryOperator heap, IntUnaryOperator count, List<Extras.Footprint> footprints) {
        List<Sample> samples = IntStream.rangeClosed(0, 120)
                .mapToObj(second -> new Sample(
                        second * 1_000_000_000L,
                        new Sample.Jvm(
                                0,
                                0,
                                0,
                                0,
                                0,
                                0,
                                0,
                                count.applyAsInt(second),
                                count.applyAsInt(second),
                                1024,
                                2,
                                Map.of(),
                                heap.applyAsInt(second) * MB,
                                null),
                        Sample.Calls.NONE))
                .toList();
        Extras extras = Extras.NONE.withFootprints(footprints);
        TrialRecord trial = new TrialRecord(
                0,
                1,
                1,
                1,
                0,
                null,
                List.of(Runs.result(120, 100, Map.of(), Runs.latencies(Map.of(1, 100)))),
                List.of(),
                List.of(new ProcessRecord("provider", Role.PROVIDER, "local", samples, 0, 100, Map.of(), 0)),
                List.of(),
                extras);
        return Runs.analyse(Runs.plan(1, 1, List.of(Map.of())), List.of(trial))
                .cells()
                .get(0)
                .studies()
                .get(Study.TRENDS)
                .orElseThrow();
    }
}
