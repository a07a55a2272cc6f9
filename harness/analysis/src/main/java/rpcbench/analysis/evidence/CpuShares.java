package rpcbench.analysis.evidence;

import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import rpcbench.model.HostFacts;
import rpcbench.model.HostRecord;
import rpcbench.model.Role;

/**
 * Who used one host's cores. The three shares count every process of the cell that can run on them, whichever host it
 * belongs to, since namespaces and containers on one machine share cores.
 *
 * @param busy the share of the cores that was not idle; the others are on the same scale
 */
public record CpuShares(int cores, double busy, double providers, double consumers, double drivers) {
    public static CpuShares on(String host, Evidence cell) {
        HostFacts facts = cell.run().header().host(host);
        Predicate<String> overlaps =
                other -> facts.sharesCoresWith(cell.run().header().host(other));
        int cores = facts.cpus().size();
        ToDoubleFunction<Role> share = role -> cell.jvms(role).stream()
                        .filter(jvm -> overlaps.test(jvm.host()))
                        .mapToDouble(ProcessUsage::cpuCores)
                        .sum()
                / cores;

        return new CpuShares(
                cores,
                cell.hostMean(host, HostRecord::cpuBusy),
                share.applyAsDouble(Role.PROVIDER),
                share.applyAsDouble(Role.CONSUMER),
                cell.driverCores(overlaps) / cores);
    }

    /** What went to processes that are no part of the cell. */
    public double others() {
        return busy - providers - consumers - drivers;
    }
}
