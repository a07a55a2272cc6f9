package rpcbench.analysis.capacity;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

    /** The steps during which the service stopped answering for a reason other than the load. */
    public List<StepResult> outages() {
        return outages;
    }

    /** Whether the search ended early, because the service did not answer in time again. */
    public boolean gaveUp() {
        return drain().gaveUp();
    }

    private Optional<CapacityGoal.Step> nextOfSearch() {
        return toRepeat.map(StepResult::step).or(() -> capacitySearch().next());
    }

    private void add(StepResult result, boolean mayRepeat) {
        hasAnswered |= result.ok() > 0;
        boolean stopped = hasAnswered && stoppedAnswering(result);
        if (stopped && mayRepeat && toRepeat.isEmpty()) {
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
            case SEARCH, CONFIRM -> result.stalled() && !result.isMet();
            case CURVE ->
                result.stalled()
                        && !result.isMet()
                        && capacitySearch()
                                .confirmed()
                                .filter(found -> result.rate() < found.rate())
                                .isPresent();
            case WAIT -> false;
        };
    }
}
