package rpcbench.runner;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import rpcbench.agent.Agent;
import rpcbench.core.settings.Settings;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.studies.ServiceProfile;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialParticipants;

/** Takes each cell's flame graphs, once, in a trial of their own. A profiler changes the JVM, so that trial comes after the measured ones. */
final class FlameGraphs {
    private static final Duration WINDOW = Duration.ofSeconds(3);

    private final RunRecords records;
    private final Consumer<String> warnings;
    private final Set<Integer> pending = new TreeSet<>();

    FlameGraphs(RunRecords records, Consumer<String> warnings) {
        this.warnings = warnings;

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
            ServiceProfile service = new ServiceProfile(cell, jvms, records, warnings);
            if (service.start(Agent.START_LIMIT)) {
                new Trial(settings, jvms)
                        .run(LoadAmount.window(WINDOW, records.plan().seed()));
                service.save();
            }
            pending.remove(cell);
            return;
        }
        ParallelTasks tasks = jvms.cluster().tasks();
        tasks.forEach(running, jvm -> jvm.agent().startProfile(jvm.name(), Agent.START_LIMIT));
        new Trial(settings, jvms).run(LoadAmount.window(WINDOW, records.plan().seed()));
        tasks.byItem(running, jvm -> jvm.agent().stopProfile(jvm.name(), title(jvm) + ": " + records.label(cell)))
                .forEach((jvm, page) -> records.folder().saveFlameGraph(cell, title(jvm), page));
        pending.remove(cell);
    }

    private static String title(RunningJvm jvm) {
        return jvm.spec().role() + "-" + (jvm.spec().index() + 1);
    }
}
