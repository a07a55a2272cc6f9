package rpcbench.model.tune;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Objective;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/**
 * To find better settings for a service. The search adds a stage to the plan for each comparison, and a cell for each set of
 * settings that it tries. The first cell is what runs today.
 *
 * @param command as the user gave it, with its places unfilled and without credentials
 * @param objective present if the gain is in capacity under it, and otherwise it is in throughput
 * @param ignored JSON pointers to the parts of an answer that may differ
 * @param variants for each cell, its settings that differ from today's
 * @param stages one for each fork, in order
 */
public record TuneGoal(
        String command,
        List<Choice> choices,
        @Nullable Objective objective,
        Duration budget,
        List<String> ignored,
        List<Map<String, String>> variants,
        List<Stage> stages) {
    public static final String NAME = "tune";
    public static final int TODAY = 0;

    /** A setting that the user asked to try. If the command has a place for it, the first value is today's. */
    public record Choice(String name, List<String> values) {}

    public static TuneGoal of(Plan plan) {
        return plan.goal().options(TuneGoal.class);
    }

    /** What reports call a cell, or a change. */
    public static String label(Map<String, String> settings) {
        return settings.isEmpty()
                ? "today"
                : new TreeMap<>(settings)
                        .entrySet().stream()
                                .map(setting -> setting.getKey() + "=" + setting.getValue())
                                .collect(Collectors.joining(" "));
    }

    public Goal asGoal() {
        return new Goal(NAME, this);
    }

    public TuneGoal withBudget(Duration changed) {
        return new TuneGoal(command, choices, objective, changed, ignored, variants, stages);
    }

    public ServiceSettings service() {
        return new ServiceSettings(command, choices);
    }

    /** The plan with one more stage. If its candidate is new, that becomes a cell with these settings. */
    public Plan add(Plan plan, Stage stage, Map<String, String> settings) {
        List<Settings> cells = new ArrayList<>(plan.cells());
        Map<String, Target> targets = new LinkedHashMap<>(plan.targets());
        List<Map<String, String>> allVariants = new ArrayList<>(variants);
        if (stage.candidate().cell() == cells.size()) {
            String name = label(settings);
            Target today = requireNonNull(targets.get(cells.get(TODAY).text(Keys.TARGET)));
            targets.put(
                    name,
                    today.with(TargetKey.NAME, List.of(name))
                            .with(TargetKey.COMMAND, List.of(service().commandFor(settings))));
            cells.add(cells.get(TODAY).with(Keys.TARGET, Optional.of(name)));
            allVariants.add(settings);
        }
        List<Stage> allStages = Stream.concat(stages.stream(), Stream.of(stage)).toList();
        return plan.withCells(cells)
                .withTargets(targets)
                .with(new TuneGoal(command, choices, objective, budget, ignored, allVariants, allStages).asGoal());
    }
}
