package rpcbench.analysis.tune;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import rpcbench.analysis.decide.Noise;
import rpcbench.core.Units;
import rpcbench.model.tune.Stage;
import rpcbench.model.tune.TuneGoal;

/** Fits the stages of a search into its budget, from what those so far have taken. */
public record TuneBudget(TuneGoal goal, List<StageResult> results) {
    public static final Duration DEFAULT = Duration.ofMinutes(15);

    /** A budget below this gets shorter windows and fewer rounds. */
    private static final Duration SHORT = Duration.ofMinutes(4);

    private static final Duration SHORTEST_WINDOW = Duration.ofMillis(400);
    private static final Duration WINDOW = Duration.ofSeconds(1);

    /** A service that takes longer than this to start and warm gets longer windows, which then add little to the whole. */
    private static final double SLOW_START_SECONDS = 30;

    /** Two services start and warm side by side in about this many times as long as one. */
    private static final double TWO_STARTS = 1.5;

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

    /** A stage on fresh processes is cut down to the time that is left. */
    Stage stage(Stage.Kind kind, Stage.Side reference, Stage.Side candidate) {
        if (kind == Stage.Kind.TODAY || kind == Stage.Kind.TRY) {
            int most = kind == Stage.Kind.TODAY ? Noise.MIN_ROUNDS : isShort() ? 8 : 12;
            return new Stage(kind, reference, candidate, window(), Noise.MIN_ROUNDS, most);
        }
        boolean pressed = spentSeconds() + freshSeconds() + 2 * measuringToday() > Units.seconds(goal.budget());
        return new Stage(
                kind,
                reference,
                candidate,
                pressed ? shortestWindow() : window(),
                Noise.MIN_ROUNDS + (pressed || isShort() ? 0 : 1),
                pressed || isShort() ? 8 : 12);
    }

    private boolean isShort() {
        return goal.budget().compareTo(SHORT) < 0;
    }

    private Duration window() {
        return isShort()
                ? Collections.max(List.of(shortestWindow(), goal.budget().dividedBy(SHORT.dividedBy(WINDOW))))
                : WINDOW.multipliedBy(longestStart() > SLOW_START_SECONDS ? 2 : 1);
    }

    /** A percentile needs more calls than a throughput does. */
    private Duration shortestWindow() {
        return goal.objective() == null ? SHORTEST_WINDOW : WINDOW;
    }

    /** The mean of those so far, or before the first, a little more than today's settings took. */
    private double trySeconds() {
        return measuredTries()
                .mapToDouble(StageResult::seconds)
                .average()
                .orElse(results.get(0).seconds() + measuringToday() / 2);
    }

    /** The least that a stage on fresh processes takes. */
    private double freshSeconds() {
        return TWO_STARTS * longestStart() + (goal.objective() == null ? 1.5 : 2.5) * measuringToday();
    }

    private double measuringToday() {
        return results.get(0).seconds() - results.get(0).startSeconds();
    }

    /** The first start also warms the generator, so it counts only until there is another. */
    private double longestStart() {
        return measuredTries()
                .mapToDouble(StageResult::startSeconds)
                .max()
                .orElse(results.isEmpty() ? 0 : results.get(0).startSeconds());
    }

    private Stream<StageResult> measuredTries() {
        return results.stream().filter(result -> result.stage().kind() == Stage.Kind.TRY && result.isMeasured());
    }
}
