package rpcbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.TrialRecord;
import rpcbench.report.GoalReport;
import rpcbench.report.Reports;

/** The reports in {@code results/} are what today's code writes from their stored runs. */
class ShippedReportsTest {
    private static final Map<String, String> MARKDOWN = new HashMap<>();

    static List<Path> shipped() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("../../results"))) {
            return folders.filter(folder -> Files.isDirectory(folder) && !folder.endsWith("runs"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "out-of-the-box | What do I gain by changing the defaults? | by changing workers from 5 to 64",
                "dubbo-models | Which setup, if you do not know which of these conditions you have? | Use dubbo-dispatcher=",
                "virtual-threads | Which threads? | in 3 of 9 conditions: those with concurrency=1000 sleep:20ms. Elsewhere no lead",
                "overload | From what load does it recover by itself after a burst of 1s? | is safe up to"
            })
    void aReportOpensWithItsPlansQuestionAndItsAnswer(String name, String question, String answer) throws IOException {
        List<String> lines =
                markdown(name).lines().filter(line -> !line.isEmpty()).toList();

        assertThat(lines.get(2)).isEqualTo("## " + question);
        assertThat(lines.get(3)).contains(answer);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "overload | **Bound the queue. ",
                "overload | At the safe rate, callers got no good reply at all for ",
                "restart | There is no figure for dubbo",
                "virtual-threads | with providers on Java 2",
                "server-models | **Use netty dispatch=event-loop, but never for work that blocks.",
                "server-models | If yours may block, even now and then, use thread-pool",
                "timeouts | the callers' time-out"
            })
    void aHeadlineSaysWhatItsReaderNeeds(String name, String words) throws IOException {
        assertThat(markdown(name).split("\n## Cells")[0]).contains(words);
    }

    @Test
    void aSettingThatOnlySomeCellsHaveIsNotSaidToBeInAll() throws IOException {
        assertThat(markdown("restart"))
                .containsPattern("same in the cells that have it .*dubbo-pool fixed")
                .doesNotContainPattern("same in all cells .*(dubbo-pool|pool-size)");
    }

    @Test
    void tenBusyWorkersAreNeverSaidToBeEnoughForMore() throws IOException {
        assertThat(markdown("overload")).contains("all 10 workers were busy").doesNotContain("needs at least 10.");
    }

    @Test
    void anUnfinishedRehearsalDoesNotSayThatNoSetupIsSafe() throws IOException {
        Run run = RunFolder.existing(Path.of("../../results/cold-start")).read();

        GoalReport report = Goals.report(run.withTrials(
                run.trials().stream().filter(trial -> trial.cell() == 0).toList()));

        assertThat(report.gate().headline()).contains("not all were rehearsed to the end");
    }

    @Test
    void aRehearsalOpensWithAnInstanceThatExitedAndPrefersAnotherSetup() throws IOException {
        Run run = RunFolder.existing(Path.of("../../results/cold-start")).read();
        TrialRecord.Failure exit = new TrialRecord.Failure("it exited with code 3.", null, false);
        TrialRecord failed = new TrialRecord(0, 1, 99, 99, 0, exit, List.of(), List.of(), List.of(), List.of());

        GoalReport report = Goals.report(run.withTrials(
                Stream.concat(run.trials().stream(), Stream.of(failed)).toList()));

        assertThat(report.gate().headline()).isEqualTo("An instance failed: it exited with code 3.");
        assertThat(Reports.files(report).get("report.md"))
                .contains("thrift: Did every instance run?", "dubbo: What does a start cost");
    }

    private static String markdown(String name) {
        return MARKDOWN.computeIfAbsent(
                name,
                run -> Reports.files(Goals.report(RunFolder.existing(Path.of("../../results", run))
                                .read()))
                        .get("report.md"));
    }

    @ParameterizedTest
    @MethodSource("shipped")
    void aShippedReportIsCurrentCompleteAndFromACleanCommit(Path folder) throws IOException {
        Run run = RunFolder.existing(folder).read();
        GoalReport report = Goals.report(run);

        assertThat(run.header().commit()).matches("[0-9a-f]{7,}");
        assertThat(report.isComplete()).isTrue();
        for (Map.Entry<String, String> file : Reports.files(report).entrySet()) {
            assertThat(Files.readString(folder.resolve(file.getKey()), UTF_8).equals(file.getValue()))
                    .withFailMessage(
                            "%s is stale; rewrite it with: ./rpcbench report results/%s",
                            file.getKey(), folder.getFileName())
                    .isTrue();
        }
    }
}
