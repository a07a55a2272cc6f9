package rpcbench.report;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import rpcbench.analysis.Analysis;
import rpcbench.core.settings.Settings;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;
import rpcbench.model.TurnRound;
import rpcbench.model.plan.DecisionSpec;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Hosts;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.report.rank.RankReport;

/** A run whose cells carry the throughputs that a test gives them, with seeded noise. */
final class MadeUpRun {
    private final List<Settings> cells = new ArrayList<>();
    private final List<Double> rates = new ArrayList<>();
    private final Map<String, Target> targets = new LinkedHashMap<>();
    private DecisionSpec decision = DecisionSpec.FIXED;
    private double noise = 0.002;
    private int rounds = 12;

    /** @param settings such as {@code "server=hsha workers=8"} */
    MadeUpRun cell(String settings, double rate) {
        cells.add(Settings.of(Arrays.stream(settings.split(" "))
                        .map(setting -> setting.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])))
                .resolved());
        rates.add(rate);
        return this;
    }

    MadeUpRun started(String name, String command, double rate) {
        targets.put(
                name,
                new Target(
                        Map.of(
                                TargetKey.URL,
                                List.of("http://127.0.0.1:{{port}}/"),
                                TargetKey.COMMAND,
                                List.of(command)),
                        List.of()));
        return cell("target=" + name, rate);
    }

    MadeUpRun noisy(int rounds, double noise) {
        this.rounds = rounds;
        this.noise = noise;
        return this;
    }

    MadeUpRun comparing(String key) {
        decision = new DecisionSpec(false, 0.05, null, false, null, List.of(key));
        return this;
    }

    MadeUpRun racedInShortTurns() {
        decision = new DecisionSpec(true, 0.05, Duration.ofSeconds(10), true, null, List.of());
        return this;
    }

    Analysis analyse() {
        Random random = new Random(1);
        IntFunction<Long> replies = cell -> Math.round(rates.get(cell) * Math.exp(noise * random.nextGaussian()));
        Plan plan = new Plan(
                        "test",
                        cells,
                        List.of(),
                        1,
                        decision.race() ? Plan.RACE_WINDOWS : rounds,
                        Duration.ofSeconds(1),
                        null,
                        null,
                        Duration.ofMinutes(1),
                        1,
                        Hosts.NONE,
                        targets,
                        DecisionSpec.FIXED,
                        Goal.RANK)
                .with(decision);
        List<TrialRecord> trials = new ArrayList<>();
        for (int round = 1; round <= plan.rounds(); round++) {
            for (int cell = 0; cell < cells.size(); cell++) {
                trials.add(trial(cell, round, replies.apply(cell)));
            }
        }
        List<TurnRound> turns = IntStream.rangeClosed(1, decision.race() ? rounds : 0)
                .mapToObj(round -> new TurnRound(
                        1,
                        round,
                        1,
                        round,
                        cells.size(),
                        20,
                        IntStream.range(0, cells.size())
                                .mapToObj(cell -> new TurnRound.Part(cell, replies.apply(cell), 0, 1))
                                .toList(),
                        null))
                .toList();
        RunHeader stored = RunFolder.existing(Path.of("src/test/resources/runs/timeouts"))
                .read()
                .header();
        return Analysis.of(new Run(stored.with(plan), List.of(), trials, Map.of(), turns, List.of()));
    }

    Document document() {
        return Document.of(new RankReport(analyse()));
    }

    /** Its calls take a time in inverse proportion to their number. */
    private static TrialRecord trial(int cell, int round, long ok) {
        Histogram latency = Latencies.newHistogram();
        latency.recordValueWithCount(10_000_000_000L / ok, ok);
        LoadResult result = new LoadResult(1, ok, 0, ok, Map.of(), Latencies.of(latency), 0, null, null, null);
        return new TrialRecord(cell, 1, round, 1, 0, null, List.of(result), List.of(), List.of(), List.of());
    }
}
