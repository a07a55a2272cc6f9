package rpcbench.runner.schedule;

import java.util.List;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialOutcome;

/**
 * One trial of one cell, in an unbroken window.
 *
 * @param settings the cell's own, or those that a search has changed
 * @param extras what the schedule stores with the trial
 */
public record WindowTrial(int cell, int fork, int round, Settings settings, LoadAmount load, Extras extras)
        implements Step {

    /** With the settings and the lengths that the plan gives. */
    public static WindowTrial planned(Plan plan, int cell, int fork, int round) {
        Settings settings = plan.cells().get(cell);
        Timing timing = Timing.of(plan, settings);
        LoadAmount load =
                new LoadAmount(timing.leadIn(), timing.window(), plan.requests(), true, seed(plan, fork, round));
        return new WindowTrial(cell, fork, round, settings, load, Extras.NONE);
    }

    /** Every cell gets the same random arrivals in one round. */
    public static long seed(Plan plan, int fork, int round) {
        return plan.seed() + 1009L * fork + round;
    }

    @Override
    public List<Integer> cells() {
        return List.of(cell);
    }

    @Override
    public void run(StepContext launch) {
        launch.records().journal(this).remove();
        measure(launch, launch.kinds().apply(this));
    }

    public TrialOutcome measure(StepContext launch, TrialKind kind) {
        TrialOutcome outcome = new Trial(settings, launch.jvms()).run(load, kind);
        Cluster cluster = launch.jvms().cluster();
        Extras all = kind.addTo(cluster.load().stoppedBecause().isPresent() ? extras.asCutShort() : extras);
        launch.records().save(outcome.record(cell, fork, round, launch.number(), all), outcome.outputs());
        cluster.throwIfLoadStopped();
        return outcome;
    }
}
