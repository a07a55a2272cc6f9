package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.Json;
import rpcbench.core.settings.Keys;
import rpcbench.model.DataPosition;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.Run;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.hosts.RunLoad;

/** What the loads of one run share: the position in the data, the stages and the abort rule. */
@Timeout(60)
class RunLoadTest {
    private final List<LoadSpec> loads = new CopyOnWriteArrayList<>();

    @TempDir
    Path scratch;

    @Test
    void everyLoadCarriesOnWhereTheFastestHostStoppedAndSoDoesAResumedRun() throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {path: direct, consumers: 2}\nrounds: 2\nwarmup: 1s");
        run.hosts.duringLoad = loads::add;
        run.hosts.report =
                (spec, result) -> with(result, spec.numbers().first() + (spec.share() == 0 ? 60 : 100), null);
        Run stored = run.run();
        int windows = loads.size() / 2;

        assertThat(windows).isGreaterThan(2);
        assertThat(loads.stream().map(spec -> spec.numbers().first()))
                .containsExactlyElementsOf(LongStream.range(0, 2L * windows)
                        .map(n -> n / 2 * 100)
                        .boxed()
                        .toList());
        RunLoad resumed = new RunLoad();
        resumed.continueAfter(stored);
        assertThat(resumed.nextNumber()).isEqualTo(100L * windows);
    }

    @Test
    void aHostThatAbortsStopsTheOthersAndTheRunAndItsFiguresAreKept() throws IOException {
        FakeRun run = new FakeRun(
                scratch, "matrix: {path: direct, consumers: 2, abort-on: 'errors>5%'}\nrounds: 3\nduration: 2h");
        run.hosts.duringLoad = loads::add;
        run.hosts.report = (spec, result) -> with(result, 0, spec.share() == 0 ? "abort-on errors>5% was met" : null);

        assertThatThrownBy(run::run).isInstanceOf(ParallelTasks.Cancelled.class);
        Analysis analysis = Analysis.of(run.folder.read());
        assertThat(loads).hasSize(2);
        assertThat(analysis.isComplete()).isFalse();
        assertThat(analysis.cells().get(0).total().requests().ok()).isPositive();
        assertThat(analysis.cells().get(0).total().findings())
                .anyMatch(finding -> finding.id() == FindingId.LOAD_STOPPED);
    }

    @Test
    void aTrialRunsTheStagesWholeAndAWarmUpOnlyTheirOpeningRate() throws IOException {
        FakeRun run = new FakeRun(
                scratch, "target: http://127.0.0.1:1\nmatrix: {stages: '100:2s,100..500:3s'}\nrounds: 1\nwarmup: 1s");
        run.hosts.duringLoad = loads::add;
        run.run();
        LoadSpec trial = loads.remove(loads.size() - 1);

        assertThat(List.of(trial.leadIn(), trial.window())).containsExactly(Duration.ZERO, Duration.ofSeconds(5));
        assertThat(trial.settings().text(Keys.STAGES)).isEqualTo("100:2s,100..500:3s");
        assertThat(loads)
                .isNotEmpty()
                .allMatch(warmup -> warmup.settings().get(Keys.STAGES).isEmpty()
                        && warmup.settings().text(Keys.RATE).equals("100"));
    }

    private static LoadResult with(LoadResult result, long nextNumber, String stoppedBecause) {
        LoadResult.Detail detail = Json.MAPPER.readValue(
                """
                {"wait_nanos": 0, "connect_nanos": 0, "addresses": {}, "statuses": {}, "examples": {},
                 "attempts": %d, "position": %s, "stopped_because": %s}
                """.formatted(
                        result.ok(), Json.pretty(new DataPosition(nextNumber, List.of())), Json.pretty(stoppedBecause)),
                LoadResult.Detail.class);
        return new LoadResult(
                result.seconds(), result.ok(), 0, result.ok(), Map.of(), result.latency(), 0, 0.5, null, detail);
    }
}
