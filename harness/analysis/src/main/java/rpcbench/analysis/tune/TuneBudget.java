package rpcbench.analysis.tune;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import rpcbench.analysis.decide.Noise;
import rpcbench.core.Units;
import rpcbench.model.tune.Stage;
import rpcbench.model.tune.TuneGoal;

/** Fits the stages of a search into its budget, from what those so far have taken. */
public record TuneBudget(TuneGoal goal, List<StageResult> results) {
    public static final Duration DEFAULT = Duration.ofMinutes(15);

    private static final Duration SHORT = Duration.ofMinutes(2);
    private static final Duration SHORTEST_WINDOW = Duration.ofMillis(400);
    private static final Duration WINDOW = Duration.ofSeconds(1);

    /** A service that takes longer than this to start and warm gets longer windows, which then add little to the whole. */
    private static final double SLOW_START_SECONDS = 30;

    /** The windows of a stage on fresh processes take about this many times as long as those of today's settings alone. */
    private static final double FRESH_MEASURING = 3;

    /** The longest warm-up of one service. A search needs four starts or more. */
    public static Duration warmupCap(Duration budget) {
        return Duration.ofSeconds(Math.max(2, Math.min(180, budget.toSeconds() / 10)));
    }

    public double spentSeconds() {
        return results.stream().mapToDouble(StageResult::seconds).sum();
    }

    /** How many more tries leave time for the confirmation. The first is made unless half of the budget is gone. */
    long roomForTries() {
        double budget = Units.seconds(goal.budget());
        long room = (long) Math.floor((budget - spentSeconds() - freshSeconds()) / trySeconds());
        return results.size() == 1 && spentSeconds() < budget / 2 ? Math.max(1, room) : room;
    }

    /** Whether a stage on fresh processes still leaves time for the confirmation. */
    boolean allowsRepeat() {
        return spentSeconds() + 2 * freshSeconds() <= Units.seconds(goal.budget());
    }

    Stage stage(Stage.Kind kind, Stage.Side reference, Stage.Side candidate) {
        boolean hurried = goal.budget().compareTo(SHORT) < 0;
        Duration window = goal.objective() == null && hurried
                ? Collections.max(List.of(
                        SHORTEST_WINDOW,
                        WINDOW.multipliedBy(goal.budget().toSeconds()).dividedBy(180)))
                : WINDOW.multipliedBy(!hurried && longestStart() > SLOW_START_SECONDS ? 2 : 1);
        int fewest = Noise.MIN_ROUNDS + (kind == Stage.Kind.TODAY || kind == Stage.Kind.TRY || hurried ? 0 : 1);
        return new Stage(
                kind, reference, candidate, window, fewest, kind == Stage.Kind.TODAY ? fewest : hurried ? 6 : 10);
    }

    private double trySeconds() {
        return results.stream()
                .filter(result -> result.stage().kind() == Stage.Kind.TRY && result.isMeasured())
                .mapToDouble(StageResult::seconds)
                .max()
                .orElse(results.get(0).seconds() + measuringToday() / 2);
    }

    private double freshSeconds() {
        return results.get(0).startSeconds() + longestStart() + FRESH_MEASURING * measuringToday();
    }

    private double measuringToday() {
        return results.get(0).seconds() - results.get(0).startSeconds();
    }

    private double longestStart() {
        return results.stream()
                .filter(result -> result.stage().kind() == Stage.Kind.TODAY
                        || (result.stage().kind() == Stage.Kind.TRY && result.isMeasured()))
                .mapToDouble(StageResult::startSeconds)
                .max()
                .orElse(0);
    }
}
