package rpcbench.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a host is, and what it allows. A limit that its system does not show is absent.
 *
 * @param machine equal for hosts that share a kernel, as namespaces and containers do
 * @param cpus the cores that it may use
 * @param cores how many of them a JVM there counts on, which a cgroup can lower
 * @param tools the first line of each installed driver's version
 * @param node a pod's node
 */
public record HostFacts(
        String name,
        String machine,
        String cpuModel,
        List<Integer> cpus,
        int cores,
        long memoryBytes,
        long availableBytes,
        String os,
        String java,
        int javaFeature,
        long maxOpenFiles,
        @Nullable Integer localPorts,
        @Nullable Integer tcpTwReuse,
        @Nullable Integer somaxconn,
        Map<String, String> tools,
        @Nullable String node) {
    public HostFacts onNode(@Nullable String placed) {
        return new HostFacts(
                name,
                machine,
                cpuModel,
                cpus,
                cores,
                memoryBytes,
                availableBytes,
                os,
                java,
                javaFeature,
                maxOpenFiles,
                localPorts,
                tcpTwReuse,
                somaxconn,
                tools,
                placed);
    }

    public boolean sharesCoresWith(HostFacts other) {
        return machine.equals(other.machine) && !Collections.disjoint(cpus, other.cpus);
    }
}
