package rpcbench.runner;

import java.time.Duration;
import java.util.Optional;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ParallelTasks;

/** Checks a plan's hosts, and leaves nothing on them. It is good for one check. */
public final class DoctorSession {
    private final ParallelTasks tasks = new ParallelTasks();

    /** Empty if it was stopped. */
    public Optional<HostChecks> check(PreparedPlan prepared, Installation installation) {
        try (AgentConnections agents =
                new AgentConnections(prepared.plan(), installation, prepared.pods(Duration.ZERO))) {
            agents.open(tasks, false);
            return Optional.of(new HostChecks(prepared, agents, tasks));
        } catch (ParallelTasks.Cancelled stopped) {
            return Optional.empty();
        }
    }

    /** Any thread may call it, and it does not block. */
    public void stop() {
        tasks.cancel();
    }
}
