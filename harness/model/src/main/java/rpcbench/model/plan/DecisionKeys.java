package rpcbench.model.plan;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Syntax;

/** Reads and writes the plan keys that make a {@link DecisionSpec}. */
public final class DecisionKeys {
    public static final Syntax<Optional<Integer>> ROUNDS = Syntax.count(1, 1000).or("auto");
    public static final Syntax<Double> WITHIN = new Syntax<>("PERCENT", DecisionKeys::within, Units::formatShare);
    public static final Syntax<Optional<Duration>> BUDGET =
            Syntax.time(Duration.ofSeconds(1), Duration.ofHours(24)).or("auto");

    /** The outer value is absent for {@code off}, and the inner one for {@code auto}. */
    private static final Syntax<Optional<Optional<Duration>>> SLICE =
            Syntax.time(Duration.ofMillis(1), Duration.ofSeconds(10)).or("auto").or("off");

    private static final Syntax<List<String>> COMPARE =
            new Syntax<>("KEY,...", DecisionKeys::names, names -> String.join(",", names));

    static final Map<String, Syntax<?>> ALL =
            Map.of("rounds", ROUNDS, "within", WITHIN, "budget", BUDGET, "slice", SLICE, "compare", COMPARE);

    private DecisionKeys() {}

    /** @param typed the plan's keys that hold one value, as they were typed */
    static DecisionSpec read(Map<String, String> typed) {
        boolean race = get(typed, "rounds", ROUNDS)
                .map(Optional::isEmpty)
                .orElse(typed.containsKey("budget")
                        || Stream.of("forks", "duration", "requests").noneMatch(typed::containsKey));
        Optional<Optional<Duration>> slice =
                get(typed, "slice", SLICE).orElse(race ? Optional.of(Optional.empty()) : Optional.empty());
        return new DecisionSpec(
                race,
                get(typed, "within", WITHIN).orElse(DecisionSpec.FIXED.within()),
                get(typed, "budget", BUDGET).flatMap(time -> time).orElse(null),
                slice.isPresent(),
                slice.flatMap(time -> time).orElse(null),
                get(typed, "compare", COMPARE).orElse(List.of()));
    }

    /** Adds the keys that {@link #read} needs to give the same again. */
    static void write(Plan plan, Map<String, Object> root) {
        DecisionSpec spec = plan.decision();
        root.put("rounds", spec.race() ? "auto" : plan.rounds());
        if (spec.race() || spec.within() != DecisionSpec.FIXED.within()) {
            root.put("within", WITHIN.format(spec.within()));
        }
        if (spec.race() || spec.budget() != null) {
            root.put("budget", BUDGET.format(Optional.ofNullable(spec.budget())));
        }
        if (spec.race() || spec.shortTurns()) {
            root.put(
                    "slice",
                    SLICE.format(Optional.of(Optional.ofNullable(spec.slice())).filter(any -> spec.shortTurns())));
        }
        if (!spec.compare().isEmpty()) {
            root.put("compare", spec.compare());
        }
    }

    private static <T> Optional<T> get(Map<String, String> typed, String name, Syntax<T> syntax) {
        return Optional.ofNullable(typed.get(name)).map(syntax::parse);
    }

    private static double within(String typed) {
        double share = Units.parseShare(typed);
        if (share < 0.001 || share > 0.5) {
            throw new BadInputException(Words.quote(typed) + " is out of range; allowed: 0.1% to 50%");
        }
        return share;
    }

    private static List<String> names(String typed) {
        if (Words.normalize(typed).equals("auto")) {
            return List.of();
        }
        return Arrays.stream(typed.strip().replaceAll("^\\[|]$", "").split(",", -1))
                .map(name -> Keys.named(name).name())
                .distinct()
                .toList();
    }
}
