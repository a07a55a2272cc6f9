package rpcbench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import rpcbench.analysis.decide.Rivals;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Keys;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.TargetKey;
import rpcbench.runner.hosts.Installation;

/** What plan each command line stands for. Nothing is started. */
class FlagsToPlanTest {
    private static final Installation CHECKOUT = new Installation(Path.of("../.."), Path.of("lib"));
    private static final String URL = "http://127.0.0.1:8080/a";
    private static final String STARTED = "http://127.0.0.1:{{port}}/a";

    @Test
    void loadIsOneTrialOfTenSecondsInThisProcess() {
        Plan plan = plan("load", URL);

        assertThat(plan.goal().name()).isEqualTo("measure");
        assertThat(plan.trialsPerCell()).isEqualTo(1);
        assertThat(plan.duration()).isEqualTo(Duration.ofSeconds(10));
        assertThat(plan.warmup()).isZero();
        assertThat(Goals.runner(plan).runsInThisProcess()).isTrue();
        assertThat(plan("load", URL, "--stages", "5:1s,9:2s").duration()).isEqualTo(Duration.ofSeconds(3));
        assertThat(plan("load", URL, "--set", "requests=7").requests()).isEqualTo(7);
    }

    @Test
    void aServiceThatLoadStartsIsWarmedAndRunsUnderAnAgent() {
        Plan plan = plan("load", "serve {{port}}", "--url", STARTED);

        assertThat(plan.warmup()).isNull();
        assertThat(Goals.runner(plan).runsInThisProcess()).isFalse();
    }

    @Test
    void capacityLeavesTheRateToItsSearchAndKeepsTheArrivals() {
        Plan plan = plan("capacity", URL, "--slo", "p99<9ms", "--arrival", "poisson", "--warmup", "3s");

        assertThat(CapacityGoal.of(plan).objective()).hasToString("p99<9ms");
        assertThat(plan.rounds()).isEqualTo(1);
        assertThat(plan.warmup()).isEqualTo(Duration.ofSeconds(3));
        assertThat(plan.cells().get(0).has(Keys.RATE)).isFalse();
        assertThat(plan.cells().get(0).text(Keys.ARRIVAL)).isEqualTo("poisson");
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "load", "capacity --slo p99<1s", "versus {{port}}"})
    void aCommandThatStartsTheServiceStandsWhereAUrlDoes(String command) {
        Plan plan = plan(Stream.concat(
                        Stream.of(command.split(" ")), Stream.of("serve {{port}}", "--url", STARTED, "--timeout", "7s"))
                .toArray(String[]::new));

        assertThat(commands(plan)).contains("serve {{port}}");
        assertThat(plan.cells()).allMatch(cell -> cell.text(Keys.TIMEOUT).equals("7s"));
    }

    @Test
    void setChangesALaunchOptionOfAPlanOrOfACommand(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("plan.yaml"),
                "launch: {command: 'serve -t {{workers}} {{port}}', options: {workers: [1, 2]}}\ntarget: '" + STARTED
                        + "'");

        assertThat(commands(plan("run", file.toString(), "--set", "workers=8,16")))
                .containsExactly("serve -t 8 {{port}}", "serve -t 16 {{port}}");
        assertThat(commands(plan("run", "java {{gc}} -jar a.jar", "--url", STARTED, "--set", "gc=-Xa -Xb,-Xc")))
                .containsExactly("java -Xa -Xb -jar a.jar", "java -Xc -jar a.jar");
    }

    @Test
    void eachRunningBuildHasItsOwnProcessAndMetrics() {
        String own = String.valueOf(ProcessHandle.current().pid());
        Plan plan = plan(
                "versus", URL, URL + "b", "--pid", "new=" + own, "--metrics", "http://a/m", "--metrics", "http://b/m");

        assertThat(plan.targets().get("old").options())
                .doesNotContainKey(TargetKey.PID)
                .containsEntry(TargetKey.METRICS, List.of("http://a/m"));
        assertThat(plan.targets().get("new").options())
                .containsEntry(TargetKey.PID, List.of(own))
                .containsEntry(TargetKey.METRICS, List.of("http://b/m"));
    }

    @Test
    void chooseRacesHandlersOnIoThreadsOnlyForAServiceThatNeverWaits() {
        Plan proxy = plan("choose", "--cpu", "20us", "--connections", "500", "--cores", "2");
        Plan waits = plan("choose", "--cpu", "300us", "--wait", "50ms", "--connections", "500", "--cores", "2");

        assertThat(proxy.cells())
                .anyMatch(cell -> !cell.hasWorkers())
                .allMatch(cell -> cell.get(Keys.CONCURRENCY) == 500);
        assertThat(workers(proxy, "hsha")).isBetween(4, 8);
        assertThat(workers(proxy, "thread-pool")).isGreaterThan(500);
        assertThat(waits.cells())
                .allMatch(cell -> cell.hasWorkers() && cell.get(Keys.QUEUE).isPresent());
        assertThat(workers(waits, "hsha")).isBetween(305, 500);
    }

    @Test
    void chooseSizesForTheRateAndGivesNoServerMoreThreadsThanTheOthers() {
        Plan plan = plan("choose", "--wait", "50ms", "--connections", "500", "--rate", "1000");

        assertThat(plan.cells())
                .allMatch(cell -> cell.get(Keys.WORKERS) > 100 && cell.get(Keys.WORKERS) < 150 && !cell.isOpenLoop());
        assertThat(plan.cells()).allMatch(cell -> cell.get(Keys.QUEUE).orElseThrow() >= 500);
    }

    @Test
    void theDefaultPlanAsksAboutServersInFiveConditionsAndAboutClientsInThree() {
        List<Rivals> questions = Rivals.of(plan("run"));

        assertThat(questions.stream().filter(each -> each.question().startsWith("Which server")))
                .hasSize(5)
                .allMatch(each -> each.cells().size() == 7);
        assertThat(questions.stream().filter(each -> each.question().startsWith("Which client")))
                .hasSize(3)
                .allMatch(each -> each.cells().size() == 4);
    }

    private static int workers(Plan plan, String server) {
        return plan.cells().stream()
                .filter(cell -> cell.text(Keys.SERVER).equals(server))
                .findFirst()
                .orElseThrow()
                .get(Keys.WORKERS);
    }

    @Test
    void theRepeatedCommandGivesTheSamePlanAndNamesNoOutput() {
        CommandLine first =
                parse("capacity", URL, "--slo", "p99<9ms", "-c", "4", "--http2", "--out", "x", "--keep-alive");
        Plan plan = planOf(first);
        List<String> words = RepeatCommand.of(first, plan.seed());

        assertThat(words).doesNotContain("--out");
        assertThat(plan(words.stream().skip(1).toArray(String[]::new))).isEqualTo(plan);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "load;java -jar a.jar | with a command, --url says what to call",
                "load;http://a/;--url;http://b/ | this one has a URL already",
                "load;http://a/;--set;concurrency=1,2 | give the same arguments to run",
                "load;http://a/;--profile | --profile needs --pid",
                "load;http://a/;--payload;2k | --payload is for a provider's echo",
                "choose;--wait;50ms;--connections;10;--rate;1000 | raise --connections",
                "run;pooling;--data;x | describe the service under target:",
                "versus;http://a/;http://b/;--pid;1 | each build needs its own",
                "versus;http://a/;thrift://b:1 | the same protocol",
            })
    void aCommandLineThatMakesNoSenseIsRefusedWithItsCause(String words, String cause) {
        assertThatThrownBy(() -> plan(words.split(";")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    private static List<String> commands(Plan plan) {
        return plan.targets().values().stream()
                .map(target -> target.get(TargetKey.COMMAND))
                .toList();
    }

    static Plan plan(String... words) {
        return planOf(parse(words));
    }

    private static CommandLine parse(String... words) {
        return Main.commandLine().parseArgs(words).subcommand().commandSpec().commandLine();
    }

    private static Plan planOf(CommandLine command) {
        return command.<MeasuringCommand>getCommand().plan(CHECKOUT).plan();
    }
}
