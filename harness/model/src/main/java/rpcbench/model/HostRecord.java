package rpcbench.model;

import org.jspecify.annotations.Nullable;

/**
 * What one host did during one window. A figure that its system does not give is absent.
 *
 * @param cpuBusy the share of its CPU set that was not idle
 * @param cpuStolen the share that a hypervisor gave to someone else
 * @param listenOverflows connections that found an accept queue full
 * @param timeWait sockets in TIME_WAIT at the end
 * @param linkBusy the busiest interface's traffic, as a share of its speed
 * @param throttledSeconds how long its CPU quota paused it, added up over the cores
 * @param cpuQuota absent if it has none
 */
public record HostRecord(
        String host,
        double cpuBusy,
        double cpuStolen,
        @Nullable Long listenOverflows,
        @Nullable Long timeWait,
        @Nullable Long segmentsSent,
        @Nullable Long segmentsResent,
        @Nullable Double linkBusy,
        @Nullable Double throttledSeconds,
        @Nullable Quota cpuQuota) {
    /**
     * A cgroup's limit on CPU time.
     *
     * @param throttledShare the share of the window's scheduling periods in which it ran out
     */
    public record Quota(double cores, double throttledShare) {}
}
