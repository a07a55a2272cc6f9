package rpcbench.analysis.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import rpcbench.analysis.Interval;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.plan.Plan;
import rpcbench.model.tune.Stage;
import rpcbench.model.tune.TuneGoal;

/**
 * A search for better settings, as far as its records go. It tries one candidate after another against the best so far, keeps
 * what gains, and confirms the winner against today's settings.
 */
public record Tuning(Plan plan, TuneGoal goal, List<StageResult> results) {
    /** Two processes of one service can differ by nearly this factor, so a smaller gain must show on two pairs of them. */
    private static final double CLEAR_GAIN = 1.15;

    public static Tuning of(Run run) {
        return of(run, new StepResults());
    }

    public static Tuning of(Run run, StepResults steps) {
        Plan plan = run.header().plan();
        TuneGoal goal = TuneGoal.of(plan);
        return new Tuning(
                plan,
                goal,
                IntStream.rangeClosed(1, goal.stages().size())
                        .mapToObj(fork -> steps.ofStage(run, goal, fork))
                        .toList());
    }

    /** The stage that measured today's settings; empty before the search has begun. */
    public Optional<StageResult> today() {
        return results.stream().findFirst();
    }

    /** The stages whose changes were kept, in order. Settings under which the service failed later are dropped again. */
    public List<StageResult> kept() {
        List<StageResult> kept = new ArrayList<>();
        for (StageResult result : results) {
            int reference = result.stage().reference().cell();
            if (result.hasFailed(reference)) {
                kept.removeIf(earlier -> earlier.candidate().cell() == reference);
            } else if (result.stage().kind() != Stage.Kind.CONFIRM && (isClearGain(result) || isSecondGain(result))) {
                kept.add(result);
            }
        }
        return kept;
    }

    /** The latest stage that put the winner against today's settings on fresh processes, after the winner had been picked. */
    public Optional<StageResult> confirmation() {
        return kept().stream()
                .reduce((earlier, later) -> later)
                .flatMap(winner -> results.stream()
                        .filter(result -> result.stage()
                                .cells()
                                .equals(List.of(
                                        TuneGoal.TODAY, winner.candidate().cell())))
                        .filter(result -> result.stage().kind() == Stage.Kind.CONFIRM || isSecondGain(result))
                        .reduce((earlier, later) -> later));
    }

    /** The confirmation, if the gain showed in it. Nothing else is a reason to change a setting. */
    public Optional<StageResult> confirmedGain() {
        return confirmation().filter(result -> result.outcome() == Outcome.GAIN);
    }

    /** The settings that would be tried with more time, each as its change to the best so far. */
    public List<Map<String, String>> untried() {
        return isSearching() ? candidates().stream().map(this::asChange).toList() : List.of();
    }

    public boolean isComplete() {
        return hasMeasuredToday() && last().outcome() != Outcome.PENDING && next().isEmpty();
    }

    public boolean hasMeasuredToday() {
        return today().filter(result -> result.outcome() == Outcome.MEASURED).isPresent();
    }

    public TuneBudget budget() {
        return new TuneBudget(goal, results);
    }

    /** The plan with its next stage. Empty while the last stage has work left, and once the search is over. */
    public Optional<Plan> next() {
        if (results.isEmpty()) {
            Stage.Side today = Stage.Side.unmeasured(TuneGoal.TODAY);
            return add(Stage.Kind.TODAY, today, today, Map.of());
        }
        StageResult last = last();
        Stage.Kind kind = last.stage().kind();
        if (!hasMeasuredToday() || last.outcome() == Outcome.PENDING) {
            return Optional.empty();
        } else if (last.outcome() == Outcome.ANSWERS_UNCLEAR || needsSecondGain(last)) {
            return add(
                    kind == Stage.Kind.TRY ? Stage.Kind.REPEAT : kind,
                    last.reference(),
                    last.candidate(),
                    last.settings());
        }
        StageResult best = best();
        Optional<Map<String, String>> candidate =
                isSearching() && budget().roomForTries() > 0 && plan.cells().size() < Plan.MAX_CELLS
                        ? candidates().stream().findFirst()
                        : Optional.empty();
        if (candidate.isPresent()) {
            return add(
                    Stage.Kind.TRY,
                    best.candidate(),
                    Stage.Side.unmeasured(plan.cells().size()),
                    candidate.get());
        }
        return kept().isEmpty() || confirmation().isPresent()
                ? Optional.empty()
                : add(Stage.Kind.CONFIRM, results.get(0).candidate(), best.candidate(), best.settings());
    }

    /** A winner that failed its confirmation ends the search: the machine is then too noisy to build on it. */
    private boolean isSearching() {
        return hasMeasuredToday()
                && results.stream()
                        .noneMatch(result -> result.stage().kind() == Stage.Kind.CONFIRM
                                && !Set.of(Outcome.GAIN, Outcome.PENDING, Outcome.ANSWERS_UNCLEAR)
                                        .contains(result.outcome()));
    }

    private List<Map<String, String>> candidates() {
        Settings load = plan.cells().get(TuneGoal.TODAY);
        Optional<Integer> callers = Optional.of(
                        load.get(Keys.CONCURRENCY) * load.get(Keys.PIPELINE) * load.get(Keys.CONSUMERS))
                .filter(given -> !Concurrency.isAuto(load));
        return new Candidates(goal, results, best(), callers).all(budget().roomForTries());
    }

    /** Against today's settings the second stage is the confirmation too, for which there is always time. */
    private boolean needsSecondGain(StageResult result) {
        return result.outcome() == Outcome.GAIN
                && result.stage().kind() != Stage.Kind.CONFIRM
                && !kept().contains(result)
                && (result.stage().reference().cell() == TuneGoal.TODAY || budget().allowsRepeat());
    }

    /** A reference without any figure has no interval, and any gain over it is clear. */
    private static boolean isClearGain(StageResult result) {
        Interval interval = result.interval();
        return result.outcome() == Outcome.GAIN && (interval == null || interval.low() >= CLEAR_GAIN);
    }

    private boolean isSecondGain(StageResult result) {
        int index = results.indexOf(result);
        return result.outcome() == Outcome.GAIN
                && results.get(index - 1).outcome() == Outcome.GAIN
                && results.get(index - 1).stage().cells().equals(result.stage().cells());
    }

    private StageResult best() {
        return kept().stream().reduce(results.get(0), (earlier, later) -> later);
    }

    private StageResult last() {
        return results.get(results.size() - 1);
    }

    private Map<String, String> asChange(Map<String, String> settings) {
        Map<String, String> change = new TreeMap<>(settings);
        change.entrySet().removeAll(best().settings().entrySet());
        return change;
    }

    private Optional<Plan> add(
            Stage.Kind kind, Stage.Side reference, Stage.Side candidate, Map<String, String> settings) {
        return Optional.of(goal.add(plan, budget().stage(kind, reference, candidate), settings));
    }
}
