package rpcbench.runner.hosts;

/** What every part of the runner works through: the hosts, a way to call them side by side, the time, and what its loads share. */
public record Cluster(AgentConnections agents, ParallelTasks tasks, RunClock clock, RunLoad load) {
    public Cluster(AgentConnections agents, ParallelTasks tasks, RunClock clock) {
        this(agents, tasks, clock, new RunLoad());
    }

    /** Ends the run, as Ctrl-C does, if a generator has had to stop its load. */
    public void throwIfLoadStopped() {
        if (load.stoppedBecause().isPresent()) {
            tasks.cancel();
            tasks.throwIfCancelled();
        }
    }
}
