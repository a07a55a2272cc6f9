package rpcbench.analysis.capacity;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.BurstGoal;
import rpcbench.model.capacity.BurstStep;
import rpcbench.model.capacity.CapacityGoal;

/** One cell's search for the highest rate from which it recovers by itself after a burst, as far as that search has got. */
public final class SafeRate {
    /** A backlog that retries built can take longer to drain than it took to build. */
    private static final int PATIENCE_IN_STEPS = 3;

    private final SafeRateSearch search;
    private final Drain drain;

    /**
     * @param capacity the step that confirmed the cell's capacity
     * @param waits those since the last burst
     */
    public SafeRate(
            CapacityGoal goal, Settings cell, StepResult capacity, List<BurstResult> bursts, List<StepResult> waits) {
        BurstGoal burst = requireNonNull(goal.survive());
        search = new SafeRateSearch(goal, burst, cell, capacity, bursts);
        Duration patience = burst.length().plus(burst.recover()).multipliedBy(PATIENCE_IN_STEPS);
        drain = new Drain(cell, waits, Collections.max(List.of(patience, SearchHistory.PATIENCE)));
    }

    /** Empty unless the run looks for safe rates, and the cell's capacity has been found. */
    static Optional<SafeRate> of(Run run, int cell, SearchHistory history) {
        CapacityGoal goal = CapacityGoal.of(run.header().plan());
        Optional<StepResult> capacity = history.found();
        if (goal.survive() == null || capacity.isEmpty() || history.next().isPresent() || history.gaveUp()) {
            return Optional.empty();
        }
        Settings settings = run.header().plan().cells().get(cell);
        List<BurstResult> bursts = new ArrayList<>();
        List<StepResult> waits = new ArrayList<>();
        for (TrialRecord trial : Capacity.wholeTrials(run, cell)) {
            trial.extras()
                    .get(BurstStep.WAIT_FIELD)
                    .ifPresent(wait -> waits.add(StepResult.of(goal.objective(), settings, wait, trial)));
            if (trial.extras().get(BurstStep.FIELD).isPresent()) {
                bursts.add(BurstResult.of(goal.objective(), settings, trial));
                waits.clear();
            }
        }
        return Optional.of(new SafeRate(goal, settings, capacity.get(), bursts, waits));
    }

    /** The burst to send next, once no wait is due. Empty when the search is over, or has been given up. */
    public Optional<BurstStep> nextBurst() {
        return search.next().filter(step -> !drain.gaveUp());
    }

    /** A user's service must answer in time before each burst. The runner drains the providers that it started. */
    public Optional<CapacityGoal.Step> nextWait() {
        return nextBurst()
                .filter(step -> search.cell().hasTarget() && !drain.isDone())
                .map(step -> drain.next());
    }

    /** Absent until the search has ended by itself, and 0 if the service recovered from no rate. */
    public Optional<Double> rate() {
        return search.next().isPresent()
                ? Optional.empty()
                : Optional.of(highestRecovered().map(BurstResult::rate).orElse(0.0));
    }

    public Optional<BurstResult> highestRecovered() {
        return search.highestRecovered();
    }

    public Optional<BurstResult> lowestNotRecovered() {
        return search.lowestNotRecovered();
    }

    /** In the order that they were sent. */
    public List<BurstResult> bursts() {
        return search.all();
    }

    /** A burst does not count if the service was failing before it, and the step was repeated. */
    public boolean counts(BurstResult burst) {
        return search.counted().contains(burst);
    }

    public double burstRate() {
        return search.burstRate();
    }

    /** How long the search waited for a service that did not drain, if that ended it. */
    public Optional<Duration> gaveUpAfter() {
        return Optional.of(drain.patience()).filter(patience -> drain.gaveUp());
    }

    /** Why independent callers could meet a lower safe rate than this one. */
    public List<String> caveats() {
        List<String> caveats = new ArrayList<>();
        if (search.connections() < search.connectionsNeeded()) {
            caveats.add("the generator had %s connections where the burst could fill %s, so it held some calls back"
                    .formatted(Units.count(search.connections()), Units.count(search.connectionsNeeded())));
        }
        if (search.counted().stream().anyMatch(BurstResult::generatorGaveOut)) {
            caveats.add("the generator ran out of source ports or descriptors");
        }
        return caveats;
    }
}
