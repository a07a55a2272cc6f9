package rpcbench.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.analysis.tune.Outcome;
import rpcbench.analysis.tune.StageResult;
import rpcbench.analysis.tune.TuneBudget;
import rpcbench.analysis.tune.Tuning;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Objective;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.plan.Plan;
import rpcbench.model.tune.Stage;
import rpcbench.model.tune.TuneGoal;
import rpcbench.model.watch.JvmSettings;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.tune.TuneRunner;

/** Searches for settings on a fake clock. Each test says what its service carries under each set of settings. */
@Timeout(120)
class TuneTest {
    private static final String POOL = "dubbo.protocol.threads";

    /** The most that a service carries, from the settings that differ from today's. */
    private ToDoubleFunction<Map<String, String>> most = settings -> 500;

    /** Gives a service its other traits, before its first start. */
    private BiConsumer<Map<String, String>, FakeService> traits = (settings, service) -> {};

    private String command = "java -jar shop.jar {{port}}";
    private String warmup = "";
    private Duration budget = TuneBudget.DEFAULT;
    private @Nullable Objective objective;
    private FakeRun run;
    private RunRecords records;

    @TempDir
    Path scratch;

    @Test
    void aFullPoolIsEnlargedWithoutBeingNamedAndConfirmedOnFreshProcesses() throws IOException {
        ToDoubleFunction<Map<String, String>> size = settings -> number(settings, POOL, 2);
        most = settings -> Math.min(600, 50 * size.applyAsDouble(settings));
        traits = (settings, service) ->
                service.fullPool = size.applyAsDouble(settings) < 12 ? size.applyAsDouble(settings) : 0;

        Tuning tuning = tune();

        StageResult gain = tuning.confirmedGain().orElseThrow();
        assertThat(number(gain.settings(), POOL, 2)).isBetween(12.0, 64.0);
        assertThat(gain.ratio()).isCloseTo(6, within(0.2));
        assertThat(gain.stage().kind()).isEqualTo(Stage.Kind.CONFIRM);
        // The best so far keeps running during a try, and a confirmation starts both again.
        assertThat(run.hosts.started).hasValue(tuning.results().size() + 1);
        assertThat(run.hosts.startedServices).isEmpty();
    }

    @Test
    void aCandidateWhoseCompilerIsBusyUnderItsFullLoadIsMeasuredOnlyAfterThat() throws IOException {
        traits = (settings, service) -> {
            service.cpuMillis = 2;
            service.compilingSeconds = settings.isEmpty() ? 0 : 20;
        };
        most = settings -> settings.isEmpty() ? 500 : service(settings).isCompiling() ? 400 : 1000;
        warmup = "warmup: auto\nwarmup-cap: 16s\n";

        assertThat(tune("workers=16").results().get(1).ratio()).isCloseTo(2, within(0.1));
    }

    @Test
    void aServiceWithNothingToChangeIsStartedOnce() throws IOException {
        Tuning tuning = tune();

        assertThat(tuning.confirmedGain()).isEmpty();
        assertThat(run.hosts.started).hasValue(1);
    }

    @Test
    void aSettingIsTriedAgainOnceTheLimitBeforeItIsLiftedAndWhatGainsNothingIsLeftOut() throws IOException {
        most = settings -> 50 * Math.min(number(settings, "workers", 4), number(settings, "permits", 2));

        Tuning tuning = tune("workers=16", "colour=blue", "permits=32");

        assertThat(tuning.confirmedGain().orElseThrow().settings()).isEqualTo(Map.of("workers", "16", "permits", "32"));
        assertThat(tuning.kept())
                .extracting(StageResult::change)
                .containsExactly(Map.of("permits", "32"), Map.of("workers", "16"));
    }

    @Test
    void twoLimitsOfOneSizeAreLiftedTogether() throws IOException {
        most = settings -> 50 * Math.min(number(settings, "workers", 4), number(settings, "permits", 4));

        assertThat(tune("workers=16", "permits=16")
                        .confirmedGain()
                        .orElseThrow()
                        .settings())
                .hasSize(2);
    }

    @Test
    void aProcessThatIsFastByChanceIsNotAdvisedBesideARealGain() throws IOException {
        most = settings -> 5000
                * number(settings, "workers", 4)
                * (settings.containsKey("colour") && service(settings).starts == 1 ? 1.12 : 1);

        Tuning tuning = tune("workers=16", "colour=blue");

        assertThat(outcomes(tuning)).containsExactly(Outcome.GAIN, Outcome.GAIN, Outcome.NO_GAIN, Outcome.GAIN);
        assertThat(tuning.confirmedGain().orElseThrow().settings()).containsOnlyKeys("workers");
    }

    @Test
    void aWinnerThatFailsItsConfirmationIsNotAdvised() throws IOException {
        most = settings -> !settings.isEmpty() && service(settings).starts == 1 ? 800 : 500;

        Tuning tuning = tune("colour=blue");

        assertThat(outcomes(tuning)).containsExactly(Outcome.GAIN, Outcome.NO_GAIN);
        assertThat(tuning.confirmedGain()).isEmpty();
    }

    @Test
    void aFasterSettingWithOtherAnswersIsRefusedButAValueOfOneProcessIsNoDifference() throws IOException {
        most = settings -> settings.isEmpty() ? 200 : 400;
        traits = (settings, service) -> service.body = starts ->
                "started " + settings.size() + starts + " price " + (settings.containsKey("rounding") ? 10 : 11);

        Tuning tuning = tune("rounding=off", "workers=16");

        assertThat(outcomes(tuning)).startsWith(Outcome.ANSWERS_UNCLEAR, Outcome.DIFFERENT_ANSWERS);
        assertThat(tuning.results().get(2).reason()).isEqualTo("/word-4 has changed");
        assertThat(tuning.confirmedGain().orElseThrow().settings()).containsOnlyKeys("workers");
    }

    @Test
    void settingsThatTakeNoEffectOrStopTheServiceAreNamedAndTheSearchGoesOn() throws IOException {
        traits = (settings, service) -> {
            service.jvm = new JvmSettings(true, List.of("beaten"), List.of("misspelt"), null, null);
            service.exits = settings.containsKey("broken");
            service.fullPool = 4;
        };

        Tuning tuning = tune("beaten=1,2", "misspelt=1,2,3", "broken=1");

        assertThat(tuning.results().stream()
                        .skip(1)
                        .map(result -> result.change().keySet() + " " + result.outcome()))
                .containsExactly(
                        "[" + POOL + "] not-applied",
                        "[beaten] not-applied",
                        "[misspelt] not-read",
                        "[misspelt] not-read",
                        "[broken] failed");
    }

    @Test
    void underAnObjectiveTheGainIsInCapacityAndNotInThroughput() throws IOException {
        objective = Objective.parse("p99<50ms");
        most = settings -> settings.containsKey("batch") ? 900 : settings.containsKey("workers") ? 400 : 200;
        traits = (settings, service) -> service.tailMillis = settings.containsKey("batch") ? 80 : 10;

        Tuning tuning = tune("batch=100", "workers=16");

        StageResult gain = tuning.confirmedGain().orElseThrow();
        assertThat(gain.settings()).containsOnlyKeys("workers");
        assertThat(gain.candidate().rate()).isBetween(370.0, 400.0);
        assertThat(2.0).isBetween(gain.interval().low(), gain.interval().high());
    }

    @Test
    void aShortBudgetGoesToTheLastValueAndAResumedRunGoesOn() throws IOException {
        command = "serve {{port}} {{workers}}";
        budget = Duration.ofSeconds(30);
        most = settings -> 50 * number(settings, "workers", 1);

        Tuning tuning = tune("workers=1,2,3,4,8");

        assertThat(run.hosts.millis()).isLessThan(budget.toMillis());
        assertThat(tuning.confirmedGain().orElseThrow().settings()).isEqualTo(Map.of("workers", "8"));
        assertThat(tuning.untried()).isNotEmpty();

        records.save(new TuneRunner(records.plan()).extended("budget=10m"));
        assertThat(finish(records.run()).untried()).isEmpty();
    }

    @Test
    void aStoppedSearchAdvisesNothingUntilItIsResumed() throws IOException {
        most = settings -> 50 * number(settings, "workers", 4);
        prepare("workers=16");
        run.onProgress = line -> {
            if (line.contains("Confirming")) {
                run.cluster.tasks().cancel();
            }
        };
        assertThatThrownBy(run::run).isInstanceOf(ParallelTasks.Cancelled.class);
        assertThat(Tuning.of(run.folder.read()).confirmedGain()).isEmpty();

        run.onProgress = line -> {};
        assertThat(Tuning.of(run.run()).confirmedGain()).isPresent();
    }

    /** Stores nothing, which is much quicker. */
    private Tuning tune(String... choices) throws IOException {
        prepare(choices);
        return finish(run.folder.read());
    }

    private Tuning finish(Run stored) {
        Plan plan = stored.header().plan();
        records = new RunRecords(RunFolder.none(), stored);
        new Runner(records, new TuneRunner(plan).schedule(run), run.hosts.cluster(plan), List.of(), run).run();
        Tuning tuning = Tuning.of(records.run());
        assertThat(tuning.isComplete()).isTrue();
        return tuning;
    }

    private void prepare(String... choices) throws IOException {
        run = new FakeRun(scratch, """
                launch: {command: 'serve {{port}}'}
                target: {name: today, url: 'http://127.0.0.1:{{port}}/'}
                """ + warmup);
        TuneGoal goal = new TuneGoal(
                command,
                Stream.of(choices)
                        .map(choice -> choice.split("="))
                        .map(parts -> new TuneGoal.Choice(parts[0], List.of(parts[1].split(","))))
                        .toList(),
                objective,
                budget,
                List.of(),
                List.of(Map.of()),
                List.of());
        RunHeader header = run.folder.header();
        Settings auto = header.plan().cells().get(0).withText(Keys.CONCURRENCY, "auto");
        run.folder.replace(header.with(header.plan().withCells(List.of(auto)).with(goal.asGoal())));
        run.goal = TuneRunner::new;
        run.hosts.newService = name -> {
            FakeService service = new FakeService();
            service.cpuMillis = 0.1;
            traits.accept(settingsOf(name), service);
            return service;
        };
        run.hosts.duringLoad = load -> {
            Map<String, String> settings = settingsOf(load.settings().text(Keys.TARGET));
            FakeService service = service(settings);
            // A call takes 1 ms, so each caller of a closed loop gets 1,000 replies a second at most.
            service.rate = Math.min(
                    most.applyAsDouble(settings),
                    load.settings().isOpenLoop()
                            ? Double.MAX_VALUE
                            : 1000.0 * load.settings().get(Keys.CONCURRENCY));
            service.medianMillis = load.settings().get(Keys.RATE).orElse(0.0) > service.rate ? 500 : 1;
        };
    }

    private FakeService service(Map<String, String> settings) {
        return run.hosts.service(TuneGoal.label(settings)).orElseThrow();
    }

    private static Map<String, String> settingsOf(String name) {
        return Stream.of(name.split(" "))
                .filter(word -> word.contains("="))
                .map(word -> word.split("="))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }

    private static double number(Map<String, String> settings, String name, int today) {
        return Double.parseDouble(settings.getOrDefault(name, String.valueOf(today)));
    }

    private static List<Outcome> outcomes(Tuning tuning) {
        return tuning.results().stream().skip(1).map(StageResult::outcome).toList();
    }
}
