package rpcbench.runner.schedule;

import java.util.function.Function;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.trial.TrialKind;

/**
 * The processes that were started together, and where their results go.
 *
 * @param kinds chooses the kind of each measured trial
 */
public record StepContext(int number, RunningJvms jvms, RunRecords records, Function<WindowTrial, TrialKind> kinds) {}
