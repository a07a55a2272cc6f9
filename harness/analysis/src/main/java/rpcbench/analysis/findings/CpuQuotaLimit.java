package rpcbench.analysis.findings;

import static rpcbench.core.Units.percent;

import java.util.Comparator;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.model.HostRecord;
import rpcbench.model.Role;

/** A container's CPU limit, which pauses its processes while the machine's cores look idle. */
final class CpuQuotaLimit {
    /** A quota is the limit once it ran out in this share of its periods. */
    private static final double OFTEN = 0.25;

    /** A process that used this much of the quota is the main cause. */
    private static final double MOST = 0.5;

    private record User(FindingId id, String name, double cores) {}

    private CpuQuotaLimit() {}

    static Stream<Finding> find(Evidence cell) {
        return cell.hosts().stream()
                .filter(host -> throttles(cell, host))
                .flatMap(host -> cell.cpuQuota(host).stream().map(quota -> finding(cell, host, quota)));
    }

    static boolean throttles(Evidence cell, String host) {
        return cell.cpuQuota(host)
                .filter(quota -> quota.throttledShare() >= OFTEN)
                .isPresent();
    }

    private static Finding finding(Evidence cell, String host, HostRecord.Quota quota) {
        User largest = Stream.of(
                        new User(FindingId.PROVIDER_CPU, "the provider", cores(cell, host, Role.PROVIDER)),
                        new User(FindingId.CONSUMER_CPU, "the consumer", cores(cell, host, Role.CONSUMER)),
                        new User(FindingId.GENERATOR_CPU, "the driver", cell.driverCores(host::equals)))
                .max(Comparator.comparingDouble(User::cores))
                .orElseThrow();
        return (largest.cores() >= MOST * quota.cores() ? largest.id() : FindingId.SHARED_CPU)
                .found(
                        "%s has a CPU quota of %s of a core, which ran out in %s of its periods; %s used %s of a core"
                                .formatted(
                                        host,
                                        percent(quota.cores()),
                                        percent(quota.throttledShare()),
                                        largest.name(),
                                        percent(largest.cores())),
                        "raise the CPU limit of that container or cgroup; idle cores beyond the quota do not help");
    }

    private static double cores(Evidence cell, String host, Role role) {
        return cell.jvms(role).stream()
                .filter(jvm -> jvm.host().equals(host))
                .mapToDouble(ProcessUsage::cpuCores)
                .sum();
    }
}
