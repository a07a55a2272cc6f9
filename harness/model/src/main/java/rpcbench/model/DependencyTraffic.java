package rpcbench.model;

/**
 * What passed between a service and one of its dependencies in some time.
 *
 * @param replies how often the dependency began to answer
 * @param connections the most that were open at once
 */
public record DependencyTraffic(long replies, int connections) {}
