package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.choose.ChooseAnalysis;
import rpcbench.analysis.decide.ThreadBound;
import rpcbench.analysis.rank.Race;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.choose.ChooseGoal;
import rpcbench.runner.choose.ChooseRunner;

/** Races over several conditions, on fake hosts whose providers carry what their threads allow. */
class ConditionsTest {
    private static final String SERVERS =
            "path: direct, server: [hsha, threaded-selector, nonblocking], workers: 200, concurrency: 100";

    @Test
    void oneJvmServesEveryWorkloadAndAServerWithoutThreadsGetsOneWindow(@TempDir Path scratch) throws IOException {
        FakeRun fake = new FakeRun(scratch, "matrix: {" + SERVERS + ", workload: [sum:10000, sleep:5ms]}");
        fake.hosts.throughput = cell -> Math.min(10_000, ThreadBound.mostCalls(cell));

        Run run = fake.run();
        Analysis analysis = Analysis.of(run);
        CellResult stuck = analysis.cells().get(5);

        assertThat(run.launches().get(0).processes()).hasSize(3);
        assertThat(stuck.label()).contains("nonblocking", "sleep:5ms");
        assertThat(stuck.evidence().trials()).hasSize(1);
        assertThat(stuck.turns()).isNull();
        assertThat(stuck.total().throughput()).isBetween(190.0, 210.0);
        assertThat(analysis.cells().get(1).turns()).isNotNull();
        assertThat(analysis.between(analysis.cells().get(1), stuck).throughput().winner())
                .isEqualTo("a");
        assertThat(analysis.recommendations().get(1).worse()).contains(stuck.index());
        assertThat(Race.of(run).isOver()).isTrue();
    }

    @Test
    void chooseChecksItsWinnerOnceAtTheRateAndKeepsThatOutOfTheRace(@TempDir Path scratch) throws IOException {
        FakeRun fake = new FakeRun(scratch, "matrix: {" + SERVERS + "}");
        fake.folder.replace(fake.folder
                .header()
                .with(fake.folder.header().plan().with(new ChooseGoal(3000.0, List.of()).asGoal())));
        fake.goal = ChooseRunner::new;
        ToDoubleFunction<Settings> speed = cell -> cell.text(Keys.SERVER).equals("threaded-selector") ? 9000 : 5000;
        fake.hosts.throughput = speed;

        Run run = fake.run();
        ChooseAnalysis choice = ChooseAnalysis.of(run);

        assertThat(choice.winner().orElseThrow().example().total().throughput()).isBetween(8800.0, 9200.0);
        assertThat(choice.check().orElseThrow().result().rate()).isEqualTo(3000);
        assertThat(choice.check().orElseThrow().evidence().settings().text(Keys.ARRIVAL))
                .isEqualTo("poisson");
        assertThat(fake.resume().trials()).hasSameSizeAs(run.trials());
    }
}
