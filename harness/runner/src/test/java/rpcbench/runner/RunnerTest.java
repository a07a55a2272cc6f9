package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.plan.Plan;
import rpcbench.process.control.PeerException;

@Timeout(60)
class RunnerTest {
    private static final String THREE_CELLS = "matrix: {server: [hsha, netty, dubbo], path: direct}\nrounds: 2\n";

    @TempDir
    Path scratch;

    @Test
    void eachRoundHoldsEveryCellOnceInTheOrderThatTheSeedGives() throws IOException {
        FakeRun run = new FakeRun(scratch, THREE_CELLS + "forks: 2");
        Plan plan = run.run().header().plan();
        List<String> servers = List.of("hsha", "netty", "dubbo");
        assertThat(run.hosts.measured)
                .isEqualTo(Stream.of(
                                plan.shuffled(servers, 1, 1),
                                plan.shuffled(servers, 1, 2),
                                plan.shuffled(servers, 2, 1),
                                plan.shuffled(servers, 2, 2))
                        .flatMap(List::stream)
                        .toList());
        assertThat(run.hosts.started).hasValue(6);
        assertThat(run.hosts.running).isEmpty();
        assertThat(run.lines.get(run.lines.size() - 1)).startsWith("trial 12/12");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
    void aRunThatIsStoppedAnywhereLeavesNoProcessAndResumesWithOnlyTheRest(int cut) throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {server: [hsha, netty], path: direct}\nrounds: 2\nforks: 2");
        Run stopped = run.stopAfter(cut);
        assertThat(run.hosts.running).isEmpty();
        assertThat(stopped.trials()).hasSize(cut).allMatch(trial -> trial.failure() == null);

        Run whole = run.resume();
        assertThat(run.hosts.measured).hasSize(8 - cut);
        assertThat(whole.trials()).hasSize(8).containsAll(stopped.trials());
        assertThat(FakeRun.statuses(whole)).containsOnly("ok");
    }

    @Test
    void aProviderThatDiesFailsOnlyItsOwnCellAndResumingRepeatsIt() throws IOException {
        FakeRun run = new FakeRun(scratch, THREE_CELLS);
        run.onProgress = line -> onceAt(line, "trial 3/", () -> run.hosts.kill("provider-netty"));
        assertThat(FakeRun.statuses(run.run())).containsExactly("ok", "failed", "ok");
        assertThat(run.lines).anyMatch(line -> line.startsWith("FAILED netty") && line.contains("code 137"));

        assertThat(FakeRun.statuses(run.resume())).containsOnly("ok");
        assertThat(run.hosts.measured).containsExactly("netty");
    }

    @Test
    void aSharedConsumerThatDiesIsReplacedForTheOtherCells() throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {payload: [1k, 2k]}\nrounds: 4");
        run.onProgress = line -> onceAt(line, "trial 2/", () -> run.hosts.kill("consumer"));
        Run stored = run.run();
        assertThat(FakeRun.statuses(stored)).containsExactlyInAnyOrder("failed", "ok");
        assertThat(stored.launches()).hasSize(2);
    }

    @Test
    void aLostHostFailsOnlyTheCellsThatUseIt() throws IOException {
        FakeRun run = new FakeRun(
                scratch,
                "matrix: {path: direct, consumers: [1, 2]}\nhosts: {consumers: [{ssh: a}, {ssh: b}]}\nrounds: 3");
        String second = run.folder.header().plan().hosts().consumer(1).name();
        run.onProgress = line -> onceAt(line, "trial 2/", () -> run.hosts.lostHosts.add(second));
        assertThat(FakeRun.statuses(run.run())).containsExactly("ok", "failed");
        assertThat(run.lines).anyMatch(line -> line.contains(second + " was lost"));
    }

    @Test
    void aSoakOnSeveralHostsEndsWhenOneDriverFails() throws IOException {
        FakeRun run = new FakeRun(
                scratch,
                "matrix: {path: direct, consumers: 2}\nhosts: {consumers: [{ssh: a}, {ssh: b}]}\nrounds: 1\nduration: 2h");
        run.hosts.duringLoad = load -> {
            if (load.share() == 0) {
                throw new PeerException("the driver failed");
            }
        };
        assertThat(FakeRun.statuses(run.run())).containsExactly("failed");
    }

    @Test
    void anUnexpectedErrorFailsItsCellAndKeepsItsStackTraceInALog() throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {path: direct}\nrounds: 1");
        run.hosts.duringLoad = load -> {
            throw new IllegalStateException("a bug");
        };
        assertThat(FakeRun.statuses(run.run())).containsExactly("failed");
        assertThat(run.folder.root().resolve("logs/harness-errors-1.log"))
                .content()
                .contains("a bug", "at rpcbench.runner.FakeAgent.drive");
    }

    @Test
    void aTrialFileThatWasCutIsReportedAndMeasuredAgain() throws IOException {
        FakeRun run = new FakeRun(scratch, THREE_CELLS);
        run.run();
        Path file = run.folder.root().resolve("trials/cell-001-fork-1-round-1.json");
        Files.writeString(file, Files.readString(file).substring(0, 100));

        assertThat(FakeRun.statuses(run.folder.read(run::warning))).containsExactly("ok", "incomplete", "ok");
        assertThat(run.warnings).singleElement().asString().contains(file + " is damaged", "--resume");
        assertThat(FakeRun.statuses(run.resume())).containsOnly("ok");
        assertThat(run.hosts.measured).containsExactly("netty");
    }

    @Test
    void cellsThatDoNotFitInMemoryTogetherRunInBatches() throws IOException {
        FakeRun run = new FakeRun(scratch, THREE_CELLS);
        run.hosts.availableBytes = 5L << 30;
        run.hosts.duringLoad = load -> assertThat(run.hosts.running).hasSizeLessThanOrEqualTo(2);
        Run stored = run.run();
        assertThat(FakeRun.statuses(stored)).containsOnly("ok");
        assertThat(stored.launches()).extracting(LaunchRecord::batches).containsExactly(2, 2);
    }

    @Test
    void warmUpGoesOnWhileAProcessTouchesNewMemory() throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {path: direct}\nrounds: 1\nwarmup: auto");
        run.hosts.touchedPages = millis -> 30 * Math.min(millis, 20_000);
        LaunchRecord launch = run.run().launches().get(0);
        assertThat(launch.warm()).containsExactly(0);
        assertThat(launch.warmup().get(launch.warmup().size() - 1).endMillis()).isBetween(20_000L, 23_000L);
    }

    @Test
    void aProcessThatRunsOutOfDescriptorsNowAndThenIsStillMeasured() throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {path: direct}\nrounds: 1\nwarmup: 5s");
        run.hosts.outOfDescriptors = millis -> millis >= 1000 && millis < 3000;
        Run stored = run.run();
        assertThat(FakeRun.statuses(stored)).containsOnly("ok");
        assertThat(stored.launches().get(0).warmup())
                .extracting(LaunchRecord.Window::newPagesPerSecond)
                .startsWith(0.0)
                .containsNull()
                .endsWith(0.0);
    }

    @Test
    void whatTheGeneratorCompiledInTheJointWarmUpIsNotChargedToTheNextTurn() throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {path: direct, server: [hsha, netty]}\nrounds: 1\nwarmup: auto");
        run.hosts.generatorCompileMillis = 5000;
        assertThat(run.run().launches().get(0).warmup())
                .extracting(LaunchRecord.Window::jitShare)
                .containsOnly(0.0);
    }

    @Test
    void flameGraphsComeFromATrialThatIsNotStored() throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {path: direct}\nrounds: 2", true);
        Run stored = run.run();
        assertThat(run.hosts.measured).hasSize(3);
        assertThat(stored.trials()).hasSize(2);
        assertThat(stored.flameGraphs()).containsEntry(0, List.of("flames/cell-000-provider-1.html"));
    }

    @Test
    void aTargetThatCannotBeProfiledSaysWhatItLacks() throws IOException {
        FakeRun run = new FakeRun(scratch, "target: http://127.0.0.1:1/\nrounds: 1", true);

        assertThat(run.run().flameGraphs()).isEmpty();
        assertThat(run.warnings).singleElement().asString().contains("no flame graph", "give the target its pid");
    }

    @Test
    void eachStudyStoresItsOwnData() throws IOException {
        Run stored = new FakeRun(
                        scratch, "matrix: {path: direct}\ncases: [{outage: restart}, {idle: 5}, {}]\nrounds: 1")
                .run();
        assertThat(stored.trials())
                .extracting(trial -> trial.extras().studies().keySet())
                .containsExactly(Set.of("restart"), Set.of("held"), Set.of());
        assertThat(stored.trials().get(1).extras().footprints()).hasSize(1);
    }

    @Test
    void idleConnectionsOfAnotherPayloadGetAProviderOfTheirOwn() throws IOException {
        FakeRun run = new FakeRun(scratch, "matrix: {path: direct, idle: [0, 5], payload: [1k, 100k]}\nrounds: 1");
        run.run();
        assertThat(run.hosts.started).hasValue(3);
    }

    @Test
    void aRunFolderMayBeNamedThroughItsParent() {
        Path typed =
                Path.of("..").resolve(Path.of("..").toAbsolutePath().normalize().relativize(scratch.resolve("x")));
        RunFolder.fresh(typed).write("note", "kept");
        assertThat(scratch.resolve("x/note")).hasContent("kept");
    }

    @Test
    void moreRoundsExtendAFinishedRunAndNothingElseChangesIt() throws IOException {
        FakeRun run = new FakeRun(scratch, THREE_CELLS);
        run.run();
        assertThatThrownBy(() -> run.extend("rounds=1")).hasMessageContaining("more than its 2");
        assertThatThrownBy(() -> run.extend("payload=2k")).hasMessageContaining("only --set rounds=N");
        run.extend("rounds=3");
        assertThat(run.resume().trials()).hasSize(9);
        assertThat(run.hosts.measured).hasSize(3);
    }

    private static void onceAt(String line, String prefix, Runnable action) {
        if (line.startsWith(prefix)) {
            action.run();
        }
    }
}
