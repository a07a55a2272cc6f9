package rpcbench.runner.hosts;

/** What every part of the runner works through: the hosts, a way to call them side by side, and the time. */
public record Cluster(AgentConnections agents, ParallelTasks tasks, RunClock clock) {}
