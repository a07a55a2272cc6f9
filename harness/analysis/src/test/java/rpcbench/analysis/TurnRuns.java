package rpcbench.analysis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import rpcbench.analysis.rank.Race;
import rpcbench.analysis.rank.Standing;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.TurnRound;
import rpcbench.model.plan.DecisionSpec;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Hosts;
import rpcbench.model.plan.Plan;

/** A made-up race, to which a test adds rounds of short turns. Each turn round gives a cell one second. */
final class TurnRuns {
    private final Plan plan;
    private final List<TurnRound> turns = new ArrayList<>();
    private final List<TrialRecord> trials = new ArrayList<>();
    private int launch = 1;

    /** Each cell is written as {@code key=value key=value}, on the direct path unless it says otherwise. */
    TurnRuns(int budgetSeconds, List<String> compare, String... cells) {
        List<Settings> settings = new ArrayList<>();
        for (String cell : cells) {
            Settings each = Settings.of(Map.of("path", "direct"));
            for (String pair : cell.split(" ", -1)) {
                String[] parts = pair.split("=", 2);
                each = each.withText(Keys.named(parts[0]), parts[1]);
            }
            settings.add(each.resolved());
        }
        plan = new Plan(
                        "test",
                        settings,
                        List.of(),
                        1,
                        Plan.RACE_WINDOWS,
                        null,
                        null,
                        null,
                        Duration.ZERO,
                        1,
                        Hosts.NONE,
                        Map.of(),
                        DecisionSpec.FIXED,
                        Goal.RANK)
                .with(new DecisionSpec(true, 0.05, Duration.ofSeconds(budgetSeconds), true, null, compare));
    }

    TurnRuns(String... cells) {
        this(1000, List.of(), cells);
    }

    /** Rounds in which each cell with a rate takes part, a little above and below that rate in turn. */
    TurnRuns rounds(int count, double noise, double... rates) {
        for (int i = 0; i < count; i++) {
            int round = turns.size() + 1;
            IntToDoubleFunction rate = cell -> rates[cell] * (1 + ((round + cell) % 2 == 0 ? noise : -noise));
            add(IntStream.range(0, rates.length)
                    .filter(cell -> rates[cell] > 0)
                    .mapToObj(cell -> new TurnRound.Part(cell, Math.round(rate.applyAsDouble(cell)), 0, 1))
                    .toList());
        }
        return this;
    }

    TurnRuns add(List<TurnRound.Part> parts) {
        turns.add(new TurnRound(launch, turns.size() + 1, launch, 0, parts.size(), 20, parts, null));
        return this;
    }

    TurnRuns add(TrialRecord trial) {
        trials.add(trial);
        return this;
    }

    TurnRuns freshJvms() {
        launch++;
        return this;
    }

    /** One whole window for each cell, at a rate that no test expects to see. */
    TurnRuns windows() {
        IntStream.range(0, plan.cells().size()).forEach(cell -> add(Runs.trial(cell, 1, 1, Runs.result(777))));
        return this;
    }

    Run run() {
        return new Run(Runs.analyse(plan, List.of()).run().header(), List.of(), trials, Map.of(), turns, List.of());
    }

    Standing standing() {
        return Race.of(run()).standings().get(0);
    }

    Analysis analysis() {
        return Analysis.of(run());
    }
}
