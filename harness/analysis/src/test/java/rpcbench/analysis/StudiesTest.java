package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.studies.Study;
import rpcbench.model.Extras;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.LoadResult;
import rpcbench.model.RequestCounts;
import rpcbench.model.TrialRecord;
import rpcbench.process.control.Census;

class StudiesTest {
    @ParameterizedTest
    @CsvSource({"1", "2"})
    void cellsThatShareAProviderAgreeOnTheBytesForEachIdleConnection(int consumersOfFirstTrial) {
        Extras.Footprint footprint = new Extras.Footprint(
                "provider", new Census(0, 0, 0, 0, 0), new Census(4096L * 1000 * consumersOfFirstTrial, 0, 0, 0, 0));
        List<TrialRecord> trials = IntStream.of(1, 2)
                .mapToObj(consumers ->
                        holdingAThousandEach(consumers, consumers == consumersOfFirstTrial ? 0 : 5000, footprint))
                .toList();

        Analysis analysis = Runs.analyse(
                Runs.plan(1, 1, List.of(Map.of("idle", 1000, "consumers", 1), Map.of("idle", 1000, "consumers", 2))),
                trials);

        assertThat(analysis.cells())
                .extracting(cell ->
                        cell.studies().get(Study.IDLE_CONNECTIONS).orElseThrow().heapBytesEach())
                .containsExactly(4096.0, 4096.0);
    }

    @ParameterizedTest
    @CsvSource({"11000000, 5000", "8000000, 4000"})
    void memoryOffTheHeapAddsToAnIdleConnectionsCostButNeverLowersIt(long residentAfter, double bytesEach) {
        Extras.Footprint footprint = new Extras.Footprint(
                "provider", new Census(0, 0, 0, 0, 10_000_000), new Census(4_000_000, 0, 0, 0, residentAfter));

        Analysis analysis = Runs.analyse(
                Runs.plan(1, 1, List.of(Map.of("idle", 1000))), List.of(holdingAThousandEach(1, 0, footprint)));

        assertThat(analysis.cells()
                        .get(0)
                        .studies()
                        .get(Study.IDLE_CONNECTIONS)
                        .orElseThrow()
                        .bytesEach())
                .isEqualTo(bytesEach);
    }

    @Test
    void theSlowTailIsNotCountedFromWrksMadeUpSamples() {
        LoadResult result = Runs.result(1, 1000, Map.of(), Runs.latencies(Map.of(5, 960, 500, 40)));
        String workload = "sleep:5ms,1%:500ms";

        Analysis analysis = Runs.analyse(
                Runs.plan(1, 1, List.of(Map.of("workload", workload), Map.of("workload", workload, "driver", "wrk"))),
                List.of(Runs.trial(0, 1, 1, result), Runs.trial(1, 1, 1, result)));

        assertThat(analysis.cells()
                        .get(0)
                        .studies()
                        .get(Study.SLOW_TAIL)
                        .orElseThrow()
                        .heldUpBySlowCall())
                .isEqualTo(3);
        assertThat(analysis.cells().get(1).studies().get(Study.SLOW_TAIL)).isEmpty();
    }

    /** A trial of the cell that has this many consumers. The first cell has one. */
    private static TrialRecord holdingAThousandEach(int consumers, long startMillis, Extras.Footprint footprint) {
        IdleConnectionCounts held = new IdleConnectionCounts(
                1000 * consumers, 1000 * consumers, Map.of(), Map.of(), Map.of(), new RequestCounts(0, 0));
        return new TrialRecord(
                consumers - 1,
                1,
                1,
                1,
                startMillis,
                null,
                Collections.nCopies(consumers, Runs.result(100)),
                List.of(),
                List.of(),
                List.of(),
                Extras.NONE.withFootprints(List.of(footprint)).with(IdleConnectionCounts.FIELD, held));
    }
}
