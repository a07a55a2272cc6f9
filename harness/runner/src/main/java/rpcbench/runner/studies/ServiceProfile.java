package rpcbench.runner.studies;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import rpcbench.process.control.PeerException;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.trial.TrialParticipants;

/** The flame graph of a user's own service. A service that cannot be profiled has still been measured, so that is only a warning. */
public final class ServiceProfile {
    private final int cell;
    private final RunningJvms jvms;
    private final RunRecords records;
    private final Consumer<String> warnings;
    private Optional<WatchedService> profiled = Optional.empty();

    public ServiceProfile(int cell, RunningJvms jvms, RunRecords records, Consumer<String> warnings) {
        this.cell = cell;
        this.jvms = jvms;
        this.records = records;
        this.warnings = problem -> warnings.accept("no flame graph for " + records.label(cell) + ": " + problem);
    }

    /** Returns whether the profiler runs. It stops by itself after the limit. */
    public boolean start(Duration limit) {
        Optional<WatchedService> found = WatchedService.of(
                records.plan(), TrialParticipants.of(records.plan().cells().get(cell), jvms));
        found.ifPresentOrElse(
                service -> warnOnFailure(() -> {
                    service.open();
                    service.host().agent().startProfile(service.name(), limit);
                    profiled = found;
                }),
                () -> warnings.accept("give the target its pid, or start it with a command"));
        return profiled.isPresent();
    }

    public void save() {
        profiled.ifPresent(service -> warnOnFailure(() -> records.folder()
                .saveFlameGraph(
                        cell, "service", service.host().agent().stopProfile(service.name(), records.label(cell)))));
    }

    private void warnOnFailure(Runnable work) {
        try {
            work.run();
        } catch (PeerException e) {
            warnings.accept(String.valueOf(e.getMessage()));
        }
    }
}
