package rpcbench.runner.studies;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.model.TrialRecord;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.control.PeerException;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialOutcome;
import rpcbench.runner.trial.TrialParticipants;

/**
 * Samples the threads of watched services. Thread dumps pause a JVM, so they are never taken while it is measured. Once a cell
 * is finished, a trial's load is sent again for a short while, and what the dumps show is added to that trial's record.
 */
public record Inspections(Schedule schedule, StepContext launch, Consumer<String> progress, Consumer<String> warnings) {
    /** The longest that one lasts. */
    private static final Duration WINDOW = Duration.ofSeconds(10);

    /** Inspects those of the cells that need no further launch. Whatever happens here, their results stand. */
    public void run(List<Integer> cells) {
        RunRecords records = launch.records();
        List<Integer> unfinished =
                schedule.nextFork(records).map(Schedule.Fork::cells).orElse(List.of());
        for (int cell : cells) {
            Settings settings = records.plan().cells().get(cell);
            Optional<WatchedService> service = unfinished.contains(cell)
                            || records.hasFailedInAnyFork(cell)
                            || launch.records().plan().sendsExactCount(settings)
                    ? Optional.empty()
                    : WatchedService.of(records.plan(), TrialParticipants.of(settings, launch.jvms()));
            try {
                if (service.isEmpty()
                        && unfinished.isEmpty()
                        && records.cells().size() == 1
                        && !records.hasFailedInAnyFork(cell)
                        && !launch.records().plan().sendsExactCount(settings)) {
                    offerToWatch(settings);
                }
                if (service.filter(WatchedService::needsInspection).isPresent()) {
                    for (Schedule.MeasuredTrial trial : schedule.toInspect(records, cell)) {
                        inspect(trial);
                        Optional<String> stopped =
                                launch.jvms().cluster().load().forgetStop();
                        if (stopped.isPresent()) {
                            warnings.accept("the load for the thread dumps was stopped, because " + stopped.get());
                            return;
                        }
                    }
                }
            } catch (PeerException e) {
                warnings.accept("no thread dumps of " + records.label(cell) + ": " + e.getMessage());
            }
        }
    }

    /** Inspects one trial at once, for a schedule whose next step depends on it. A service that fails meanwhile fails its cell. */
    public void runNow(Schedule.MeasuredTrial trial) {
        if (WatchedService.of(launch.records().plan(), TrialParticipants.of(trial.settings(), launch.jvms()))
                .filter(WatchedService::needsInspection)
                .isPresent()) {
            inspect(trial);
            launch.jvms().cluster().throwIfLoadStopped();
        }
    }

    /** A process that nobody named is only pointed out, and never attached to. */
    private void offerToWatch(Settings cell) {
        TrialParticipants participants = TrialParticipants.of(cell, launch.jvms());
        cell.get(Keys.TARGET)
                .map(launch.records().plan().targets()::get)
                .flatMap(WatchSpec.Address::of)
                .map(address -> participants.drivers().get(0).agent().serverAt(address))
                .ifPresent(server -> progress.accept(
                        "Process " + server + " serves that port. To see what limits it, add --pid auto."));
    }

    private void inspect(Schedule.MeasuredTrial measured) {
        RunRecords records = launch.records();
        TrialRecord trial = measured.trial();
        Optional<ServiceWatch> watch = trial.extras().get(ServiceWatch.FIELD);
        if (watch.isEmpty()) {
            return;
        }
        progress.accept(
                "sampling the threads of " + records.label(trial.cell()) + " for a few seconds, which are not counted");
        WatchedServiceTrial kind = WatchedServiceTrial.inspection(records.plan());
        TrialOutcome outcome = new Trial(steady(measured.settings()), launch.jvms())
                .run(LoadAmount.window(WINDOW, records.plan().seed()), kind);
        if (launch.jvms().cluster().load().stoppedBecause().isPresent()) {
            return;
        }
        ServiceWatch both = watch.get().with(kind.seen(), trial.throughput(records.plan()) / outcome.throughput());
        records.save(trial.withExtras(trial.extras().with(ServiceWatch.FIELD, both)), List.of());
    }

    /** Stages are replaced by the mean rate of the busiest one. */
    private static Settings steady(Settings settings) {
        return settings.get(Keys.STAGES)
                .map(stages -> settings.withRate(
                        stages.all().stream().map(Stages.Stage::meanRate).max(Double::compare)))
                .orElse(settings);
    }
}
