package rpcbench.runner.schedule;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rpcbench.model.Extras;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialOutcome;

/**
 * The processes that were started together, and where their results go.
 *
 * @param kinds chooses the kind of each measured trial
 */
public record StepContext(int number, RunningJvms jvms, RunRecords records, Function<WindowTrial, TrialKind> kinds) {
    /** Stores what was learnt about a cell without measured load, as a check trial that has no figures. */
    public void saveNote(int cell, int fork, Extras extras) {
        TrialOutcome noLoad =
                new TrialOutcome(jvms.cluster().clock().epochMillis(), List.of(), List.of(), List.of(), Map.of());
        records.saveCheck(noLoad.record(cell, fork, records.nextCheckRound(), number, extras));
    }
}
