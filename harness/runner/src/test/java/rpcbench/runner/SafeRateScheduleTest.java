package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.analysis.capacity.BurstResult;
import rpcbench.analysis.capacity.Capacity;
import rpcbench.analysis.capacity.CapacityAnalysis;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.model.LoadResult;
import rpcbench.model.Objective;
import rpcbench.model.capacity.BurstGoal;
import rpcbench.model.capacity.BurstStep;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.runner.capacity.CapacityRunner;
import rpcbench.runner.hosts.ParallelTasks;

/** On fake hosts whose provider carries 500 calls a second, and with retries recovers from at most 130. */
class SafeRateScheduleTest {
    private static final CapacityGoal GOAL = new CapacityGoal(
            Objective.parse("p99<100ms"),
            null,
            Duration.ofSeconds(2),
            Duration.ofSeconds(10),
            Duration.ofSeconds(10),
            null,
            true,
            new BurstGoal(Duration.ofSeconds(1), Duration.ofSeconds(4)));

    @Test
    void aSearchThatIsStoppedBetweenBurstsGoesOnToEachCellsSafeRate(@TempDir Path scratch) throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {path: direct, retries: [0, 2]}");
        run.folder.replace(run.folder
                .header()
                .with(run.folder
                        .header()
                        .plan()
                        .once(run.folder.header().plan().cells())
                        .with(GOAL.asGoal())));
        run.goal = CapacityRunner::new;
        run.hosts = hosts();
        run.onProgress = line -> {
            if (line.startsWith("burst")) {
                run.cluster.tasks().cancel();
            }
        };
        assertThatThrownBy(run::run).isInstanceOf(ParallelTasks.Cancelled.class);
        CapacityAnalysis stopped = CapacityAnalysis.of(run.folder.read());
        run.hosts = hosts();
        run.onProgress = line -> {};

        CapacityAnalysis finished = CapacityAnalysis.of(run.run());

        assertThat(stopped.isComplete()).isFalse();
        assertThat(stopped.capacities()).allMatch(cell -> cell.rate() > 0.92 * 470 && cell.dependableRate() == 0);
        assertThat(finished.isComplete()).isTrue();
        Capacity calm = finished.capacities().get(0);
        assertThat(calm.dependableRate()).isEqualTo(calm.rate());
        assertThat(finished.capacities().get(1).dependableRate()).isBetween(130 / 1.12, 130.0);
        assertThat(Capacity.smallestHolding(200, finished.capacities())).containsSame(calm);
        assertThat(finished.capacities())
                .as("only the safe rate gets more than one burst")
                .allSatisfy(cell -> assertThat(cell.safeRate().orElseThrow().bursts())
                        .extracting(BurstResult::rate)
                        .filteredOn(rate -> rate != cell.dependableRate())
                        .doesNotHaveDuplicates());
    }

    private static FakeHosts hosts() {
        FakeHosts hosts = new FakeHosts();
        hosts.throughput = cell -> 500;
        hosts.changeResult = SafeRateScheduleTest::respond;
        return hosts;
    }

    private static LoadResult respond(Settings cell, LoadResult plain) {
        Optional<Stages> stages = cell.get(Keys.STAGES);
        if (stages.isEmpty()) {
            return result(plain, cell.get(Keys.RATE).orElse(0.0) > 500, null);
        }
        boolean stuck = cell.get(Keys.RETRIES) > 0 && stages.get().openingRate() > 130;
        List<LoadResult> each = IntStream.range(0, stages.get().all().size())
                .mapToObj(index -> result(plain, stuck && index >= BurstStep.FIRST_STAGE_AFTER, null))
                .toList();
        return result(
                plain,
                stuck,
                Json.MAPPER.convertValue(
                        Map.of(
                                "wait_nanos",
                                0,
                                "connect_nanos",
                                0,
                                "addresses",
                                Map.of(),
                                "statuses",
                                Map.of(),
                                "examples",
                                Map.of(),
                                "stages",
                                each),
                        LoadResult.Detail.class));
    }

    private static LoadResult result(LoadResult plain, boolean overloaded, LoadResult.Detail detail) {
        Map<FailureKind, Long> errors = overloaded ? Map.of(FailureKind.TIMEOUT, 9 * plain.ok()) : Map.of();
        return new LoadResult(
                plain.seconds(), plain.ok(), 0, plain.ok(), errors, plain.latency(), 0, 0.5, null, detail);
    }
}
