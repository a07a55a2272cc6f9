package rpcbench.analysis.tune;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Interval;
import rpcbench.analysis.capacity.CapacitySearch;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Settings;
import rpcbench.model.Objective;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.tune.Stage;

/**
 * Compares the capacity of two cells under an objective. A search can end too high or too low by chance. So where the candidate
 * seems to gain, both also get rounds at a rate between the two capacities, which only the candidate may hold.
 */
record CapacityComparison(StageRecords records, Objective objective) implements SpeedComparison {
    /** The factor by which two searches on one service may differ, beyond their brackets. */
    private static final double DRIFT = 1.04;

    private static final double LOSS = 0.9;

    /** The rounds overload the reference by no more than this factor, since it must then catch up. */
    private static final double MOST_OVERLOAD = 1.5;

    private static final int STEPS_IN_A_CONFIRMATION = 3;

    /** The rounds that the candidate must win, and how many more it needs after losing one. It may not lose two. */
    private static final int ROUNDS = 3;

    private static final int ROUNDS_AFTER_A_LOSS = 5;

    @Override
    public Optional<Window> next() {
        Stage stage = records.stage();
        Optional<Window> searching = stage.cells().stream()
                .filter(this::isSearched)
                .filter(cell -> search(cell).confirmed().isEmpty())
                .sorted(Comparator.comparingInt(cell -> records.windows(cell).size()))
                .flatMap(cell -> search(cell).next().map(step -> new Window(cell, step)).stream())
                .findFirst();
        if (searching.isPresent() || stage.cells().size() == 1 || !seemsToGain()) {
            return searching;
        }
        Stage.Side reference = measured(stage.reference());
        Stage.Side candidate = measured(stage.candidate());
        int rounds = held(candidate.cell()).size();
        if (held(reference.cell()).size() < rounds) {
            return Optional.of(between(reference, reference, candidate));
        }
        long lost = lostRounds();
        return Optional.of(between(candidate, reference, candidate))
                .filter(window -> lost < 2 && rounds < (lost == 0 ? ROUNDS : ROUNDS_AFTER_A_LOSS));
    }

    @Override
    public Result result() {
        double reference = measured(records.stage().reference()).rate();
        double candidate = measured(records.stage().candidate()).rate();
        if (seemsToGain()) {
            return lostRounds() < 2
                    ? new Result(Outcome.GAIN, interval(), "")
                    : new Result(
                            Outcome.UNDECIDED, interval(), "the gain did not show again at a rate between the two");
        }
        return new Result(
                candidate < LOSS * reference ? Outcome.WORSE : Outcome.NO_GAIN,
                interval(),
                candidate == 0 ? "no rate met the objective" : "");
    }

    /** A process that keeps running is not searched again. */
    @Override
    public Stage.Side measured(Stage.Side side) {
        if (!isSearched(side.cell())) {
            return side;
        }
        CapacitySearch search = search(side.cell());
        double rate = search.confirmed().map(StepResult::rate).orElse(0.0);
        return new Stage.Side(
                side.cell(),
                search.results().get(search.results().size() - 1).step().connections(),
                rate,
                Math.max(rate, search.lowestMiss().map(StepResult::rate).orElse(rate)));
    }

    /** The search ends with the window that confirms its rate, or with the last that missed. */
    @Override
    public List<TrialRecord> counted(int cell) {
        return last(searchTrials(cell));
    }

    @Override
    public List<TrialRecord> saturated(int cell) {
        return last(records.windows(cell, CapacityGoal.Phase.PROBE));
    }

    private boolean isSearched(int cell) {
        return records.stage().kind().isFresh()
                || cell == records.stage().candidate().cell();
    }

    private boolean seemsToGain() {
        Interval interval = interval();
        return interval == null ? measured(records.stage().candidate()).rate() > 0 : interval.low() > 1 + LEAST_GAIN;
    }

    /** Absent if one of the two has no capacity. */
    private @Nullable Interval interval() {
        Stage.Side reference = measured(records.stage().reference());
        Stage.Side candidate = measured(records.stage().candidate());
        return reference.rate() == 0 || candidate.rate() == 0
                ? null
                : new Interval(
                        candidate.rate() / reference.missedRate() / DRIFT,
                        candidate.missedRate() / reference.rate() * DRIFT);
    }

    private Window between(Stage.Side side, Stage.Side reference, Stage.Side candidate) {
        CapacityGoal.Step confirmed =
                search(candidate.cell()).confirmed().orElseThrow().step();
        double rate = reference.rate() == 0
                ? Math.max(reference.missedRate(), candidate.rate() / 2)
                : Math.min(
                        Math.sqrt(reference.missedRate() * candidate.rate()), MOST_OVERLOAD * reference.missedRate());
        return new Window(
                side.cell(),
                new CapacityGoal.Step(
                        CapacityGoal.Phase.HOLD,
                        Math.ceil(10 * Math.min(rate, candidate.rate())) / 10,
                        side.callers(),
                        confirmed.leadIn(),
                        confirmed.window().multipliedBy(2).dividedBy(STEPS_IN_A_CONFIRMATION)));
    }

    private long lostRounds() {
        List<Boolean> reference = held(records.stage().reference().cell());
        List<Boolean> candidate = held(records.stage().candidate().cell());
        return IntStream.range(0, Math.min(reference.size(), candidate.size()))
                .filter(round -> reference.get(round) || !candidate.get(round))
                .count();
    }

    /** Whether the cell met the objective in each round. */
    private List<Boolean> held(int cell) {
        return records.windows(cell, CapacityGoal.Phase.HOLD).stream()
                .map(trial -> records.result(trial).isMet())
                .toList();
    }

    private CapacitySearch search(int cell) {
        Settings settings = records.settings(cell);
        Duration step = records.stage().window();
        return new CapacitySearch(
                new CapacityGoal(
                        objective,
                        null,
                        step,
                        step.multipliedBy(STEPS_IN_A_CONFIRMATION),
                        null,
                        null,
                        Concurrency.isAuto(settings),
                        null),
                settings,
                searchTrials(cell).stream().map(records::result).toList());
    }

    private List<TrialRecord> searchTrials(int cell) {
        return records.windows(cell).stream()
                .filter(trial -> records.step(trial).phase() != CapacityGoal.Phase.HOLD)
                .toList();
    }

    private static List<TrialRecord> last(List<TrialRecord> trials) {
        return trials.subList(Math.max(0, trials.size() - 1), trials.size());
    }
}
