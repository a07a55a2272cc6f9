package rpcbench.runner;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import rpcbench.core.settings.Settings;
import rpcbench.model.RunFolder;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.studies.WatchedService;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialParticipants;

/** Takes each cell's flame graphs, once, in a trial of their own. A profiler changes the JVM, so that trial comes after the measured ones. */
final class FlameGraphs {
    private static final Duration WINDOW = Duration.ofSeconds(3);

    private final RunFolder folder;
    private final RunRecords records;
    private final Consumer<String> warnings;
    private final Set<Integer> pending = new TreeSet<>();

    FlameGraphs(RunFolder folder, RunRecords records, Consumer<String> warnings) {
        this.warnings = warnings;
        this.folder = folder;
        this.records = records;
        if (records.header().flameGraphs()) {
            pending.addAll(records.cells());
            pending.removeAll(records.run().flameGraphs().keySet());
        }
    }

    List<Integer> pending() {
        return List.copyOf(pending);
    }

    void giveUp(int cell) {
        pending.remove(cell);
    }

    void take(int cell, RunningJvms jvms) {
        Settings settings = records.plan().cells().get(cell);
        TrialParticipants participants = TrialParticipants.of(settings, jvms);
        List<RunningJvm> running = participants.running();
        if (running.isEmpty()) {
            ofService(cell, WatchedService.of(records.plan(), participants), jvms);
            pending.remove(cell);
            return;
        }
        ParallelTasks tasks = jvms.cluster().tasks();
        tasks.forEach(running, jvm -> jvm.agent().startProfile(jvm.name()));
        new Trial(settings, jvms).run(LoadAmount.window(WINDOW, records.plan().seed()));
        tasks.byItem(running, jvm -> jvm.agent().stopProfile(jvm.name(), title(jvm) + ": " + records.label(cell)))
                .forEach((jvm, page) -> folder.saveFlameGraph(cell, title(jvm), page));
        pending.remove(cell);
    }

    /** A service that cannot be profiled has still been measured, so its cell does not fail. */
    private void ofService(int cell, Optional<WatchedService> found, RunningJvms jvms) {
        String problem = "no flame graph for " + records.label(cell) + ": ";
        if (found.isEmpty()) {
            warnings.accept(problem + "give the target its pid, or start it with launch:");
            return;
        }
        WatchedService service = found.get();
        try {
            service.open();
            service.host().agent().startProfile(service.name());
            new Trial(records.plan().cells().get(cell), jvms)
                    .run(LoadAmount.window(WINDOW, records.plan().seed()));
            folder.saveFlameGraph(
                    cell, "service", service.host().agent().stopProfile(service.name(), records.label(cell)));
        } catch (PeerException e) {
            warnings.accept(problem + e.getMessage());
        }
    }

    private static String title(RunningJvm jvm) {
        return jvm.spec().role() + "-" + (jvm.spec().index() + 1);
    }
}
