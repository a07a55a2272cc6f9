package rpcbench.runner.schedule;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rpcbench.core.settings.Settings;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.runner.trial.TrialKind;

/**
 * Decides what a run measures next. It keeps no state: every answer follows from the records so far, so resuming a run is the same
 * as starting it.
 */
public interface Schedule {
    /** The cells that need processes started for one fork. Each fork has fresh processes, but for those that are kept running. */
    record Fork(int number, List<Integer> cells) {}

    /**
     * The plan with more cells or work, for a goal that decides those as it goes. It is asked for before the first fork and after
     * each launch, and is stored before anything else is asked.
     */
    default Optional<Plan> extendedPlan(RunRecords records) {
        return Optional.empty();
    }

    /** The cells whose processes go on into the next fork, where they are neither started nor warmed again. */
    default List<Integer> keptRunning(RunRecords records) {
        return List.of();
    }

    /** Empty when the run is over. */
    Optional<Fork> nextFork(RunRecords records);

    /** The next step for the cells whose processes are running, or empty when they need no more in this fork. */
    Optional<Step> next(RunRecords records, Fork running);

    /** A line for the user about the step that has just ended, if there is anything to say. */
    Optional<String> progress(RunRecords records, Step ended);

    /** A stored trial, with the settings that it ran with. */
    record MeasuredTrial(TrialRecord trial, Settings settings) {}

    /** The trials of a finished cell for which the threads of a watched service should be sampled. */
    default List<MeasuredTrial> toInspect(RunRecords records, int cell) {
        return records.run().trials().stream()
                .filter(trial -> trial.cell() == cell && records.hasWholeTrial(cell, trial.fork(), trial.round()))
                .reduce((earlier, later) -> later)
                .map(last -> new MeasuredTrial(last, records.plan().cells().get(cell)))
                .stream()
                .toList();
    }

    /** The kind of one of its own trials, if that does not follow from the trial's settings. */
    default Optional<TrialKind> kindOf(WindowTrial trial) {
        return Optional.empty();
    }

    /** Whether its steps set their own number of callers. Otherwise the runner settles {@code concurrency: auto} before the first. */
    default boolean choosesItsLoad() {
        return false;
    }

    /** Whether its steps do their own warm-up, of a service that is already running. The runner then only runs them, and a failure ends the run. */
    default boolean warmsItself() {
        return false;
    }

    /** Whether its steps start and stop a user's service themselves, with {@code RunningJvms.reserveService}. Nothing is warmed or inspected for them. */
    default boolean startsItsServices() {
        return false;
    }

    /** A step for processes that have started and answer, before they are warmed. */
    default Optional<Step> beforeWarmup(RunRecords records, Fork running) {
        return Optional.empty();
    }

    /** Work that would disturb a measurement, for the processes of the last fork, before they are ended. */
    default void afterLastStep(StepContext launch, Fork running, Consumer<String> progress) {}

    /** False once it is known that nothing will be measured on the running processes. */
    default boolean needsWarmup(RunRecords records) {
        return true;
    }
}
