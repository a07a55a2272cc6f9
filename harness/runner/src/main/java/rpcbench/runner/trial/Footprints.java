package rpcbench.runner.trial;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import rpcbench.model.Extras;
import rpcbench.process.control.Census;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.processes.RunningJvm;

/** Measures what JVMs hold before and after something, by a full collection at each end. */
public final class Footprints {
    private final ParallelTasks tasks;
    private final Map<RunningJvm, Census> before;

    /** Takes the first measurement. */
    public Footprints(List<RunningJvm> jvms, ParallelTasks tasks) {
        this.tasks = tasks;
        before = measure(jvms);
    }

    /** Takes the second. */
    public List<Extras.Footprint> finish() {
        return measure(before.keySet()).entrySet().stream()
                .map(after -> new Extras.Footprint(
                        after.getKey().name(), requireNonNull(before.get(after.getKey())), after.getValue()))
                .toList();
    }

    private Map<RunningJvm, Census> measure(Collection<RunningJvm> jvms) {
        return tasks.byItem(jvms, jvm -> jvm.agent().measureAfterGc(jvm.name()));
    }
}
