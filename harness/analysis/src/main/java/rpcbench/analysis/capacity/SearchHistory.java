package rpcbench.analysis.capacity;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.capacity.CapacityGoal.Phase;

/**
 * All the steps that one cell has taken, and the step that comes next. It keeps outages and backlogs out of the search: it waits
 * until the service answers in time again, and repeats a step during which the service stopped answering. If the service stops
 * in the repeat too, the load is the cause, and the repeat counts as a miss.
 */
public final class SearchHistory {
    /** More trials than any search takes, with its waits. */
    public static final int MAX_TRIALS = 1000;

    /** How long to wait for a service that does not answer in time. */
    public static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final double COLLAPSED = 0.5;

    private final CapacityGoal goal;
    private final Settings cell;
    private final List<StepResult> counted = new ArrayList<>();
    private final List<StepResult> outages = new ArrayList<>();
    private final List<StepResult> waits = new ArrayList<>();
    private final List<StepResult> warmups = new ArrayList<>();
    private Optional<StepResult> toRepeat = Optional.empty();
    private boolean hasAnswered;
    private boolean needsDrain;

    public SearchHistory(CapacityGoal goal, Settings cell, List<StepResult> all) {
        this.goal = goal;
        this.cell = cell;
        for (int index = 0; index < all.size(); index++) {
            StepResult result = all.get(index);
            if (result.step().phase() == Phase.WAIT) {
                waits.add(result);
            } else if (result.step().phase() == Phase.WARM) {
                warmups.add(result);
            } else {
                // A search that was stored before there were waits took every step as it came.
                add(result, index + 1 == all.size() || all.get(index + 1).step().phase() == Phase.WAIT);
            }
        }
    }

    /** From the cell's trials that are steps of its search. */
    public static SearchHistory of(Run run, int cell) {
        CapacityGoal goal = CapacityGoal.of(run.header().plan());
        Settings settings = run.header().plan().cells().get(cell);
        return new SearchHistory(
                goal,
                settings,
                Capacity.trials(run, cell).stream()
                        .map(trial -> StepResult.of(goal.objective(), settings, trial))
                        .toList());
    }

    /** Empty once the search is over, or has been given up. */
    public Optional<CapacityGoal.Step> next() {
        return nextOfSearch()
                .filter(step -> !gaveUp())
                .map(step -> needsDrain && !drain().isDone() ? drain().next() : step);
    }

    /** The search for the capacity, without the steps that an outage spoiled. */
    public CapacitySearch capacitySearch() {
        return new CapacitySearch(goal, cell, counted);
    }

    /** The step whose rate is the cell's capacity. */
    public Optional<StepResult> found() {
        return goal.hold() == null ? capacitySearch().confirmed() : hold().flatMap(Hold::held);
    }

    /** The stalls that the search met, if there were any. */
    public Optional<Stalls> stalls() {
        return Optional.of(Stalls.in(stepsForStalls()))
                .filter(stalls -> goal.hold() != null && !stalls.lengths().isEmpty());
    }

    /** Whether it is because of those stalls that no rate was held. */
    public boolean endedByStalls() {
        return found().isEmpty()
                && (hold().filter(Hold::endedByStalls).isPresent()
                        || stalls().filter(stalls -> stalls.ruleOut(goal.objective(), cell.driverTimeout()))
                                .isPresent());
    }

    /** Whether the service was still getting faster when the time for warming it was spent. */
    public boolean beganCold() {
        return warmup().isRising();
    }

    /** The steps during which the service stopped answering for a reason other than the load. */
    public List<StepResult> outages() {
        return outages;
    }

    /** Whether the search ended early, because the service did not answer in time again. */
    public boolean gaveUp() {
        return drain().gaveUp();
    }

    private Optional<CapacityGoal.Step> nextOfSearch() {
        return warmup().next()
                .or(() -> toRepeat.map(StepResult::step))
                .or(() -> capacitySearch().next())
                .or(() -> hold().flatMap(Hold::next));
    }

    private ServiceWarmup warmup() {
        return new ServiceWarmup(goal, cell, warmups);
    }

    private Optional<Hold> hold() {
        CapacitySearch search = capacitySearch();
        return search.confirmed()
                .filter(best -> goal.hold() != null)
                .map(best -> new Hold(search, best, stepsForStalls()));
    }

    /** The steps at any set rate, but for those in overload, which holds up all requests too. */
    private List<StepResult> stepsForStalls() {
        double best = capacitySearch().confirmed().map(StepResult::rate).orElse(Double.POSITIVE_INFINITY);
        return Stream.concat(counted.stream(), outages.stream())
                .filter(result -> result.step().rate() != null)
                .filter(result ->
                        !(result.stalled() || result.overloaded()) || result.rate() <= best || outages.contains(result))
                .toList();
    }

    private void add(StepResult result, boolean mayRepeat) {
        hasAnswered |= result.ok() > 0;
        boolean stopped = hasAnswered && stoppedAnswering(result);
        // A long window is repeated by its own rule, which makes the repeat longer still.
        if (stopped && mayRepeat && toRepeat.isEmpty() && result.step().phase() != Phase.HOLD) {
            toRepeat = Optional.of(result);
            outages.add(result);
        } else {
            if (stopped && toRepeat.isPresent()) {
                outages.remove(outages.size() - 1);
            }
            toRepeat = Optional.empty();
            counted.add(result);
        }
        // The runner drains the providers that it started.
        needsDrain = stopped || (hasAnswered && result.timedOut() && cell.hasTarget());
        waits.clear();
    }

    private Drain drain() {
        return new Drain(cell, waits, PATIENCE);
    }

    private boolean stoppedAnswering(StepResult result) {
        return switch (result.step().phase()) {
            case PROBE ->
                result.stalled()
                        || (!counted.isEmpty()
                                && result.throughput()
                                        < COLLAPSED
                                                * counted.get(counted.size() - 1)
                                                        .throughput()
                                && !result.timedOut());
            case SEARCH, CONFIRM, HOLD -> result.stalled() && !result.isMet();
            case CURVE ->
                result.stalled()
                        && !result.isMet()
                        && capacitySearch()
                                .confirmed()
                                .filter(found -> result.rate() < found.rate())
                                .isPresent();
            case WARM, WAIT -> false;
        };
    }
}
