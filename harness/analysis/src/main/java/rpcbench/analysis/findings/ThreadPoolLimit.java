package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.SATURATED;
import static rpcbench.core.Units.percent;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.ServiceReading.Figure;

/** A pool of threads that are all busy while more calls want one. */
record ThreadPoolLimit(
        ServiceUsage tier, String name, long size, @Nullable KnownPool kind) {
    /** No container is given less of a core than this. */
    private static final double SMALLEST_QUOTA = 0.09;

    Finding finding() {
        boolean spring = tier.runsOnSpring();
        return FindingId.PROVIDER_WORKERS
                .found(
                        (tier.tier().name() == null ? "" : tier.name() + " has no free thread: ")
                                + (size == 1
                                        ? "the only `" + name + "` thread is busy"
                                        : "all " + size + " `" + name + "` threads are busy")
                                + tier.cpuShare()
                                        .map(share -> ", while the CPU is at " + percent(share))
                                        .orElse(""),
                        cpuDoubt()
                                .map(doubt -> doubt + "; only if it has CPU to spare, " + raise(spring))
                                .orElse(raise(spring) + ", if what they call can take more"))
                .with(
                        kind == null
                                ? null
                                : new Finding.Setting(kind.setting(spring), size, kind.isSetByProperty(spring)));
    }

    private String raise(boolean spring) {
        if (kind == null) {
            return "give that pool more threads";
        }
        return "raise `" + kind.setting(spring) + "`"
                + (kind.isSetByProperty(spring)
                        ? ""
                        : " of the " + kind.library() + " server, or the size of the executor that it was given");
    }

    /** Threads are also all busy when they get no CPU, and then more of them do harm. */
    private Optional<String> cpuDoubt() {
        if (tier.cpuShare().isEmpty()) {
            return Optional.of("its CPU is not known, so look at that first");
        }
        Optional<Double> host = tier.mean(Figure.HOST_CPU_SHARE).filter(share -> share >= SATURATED);
        if (host.isPresent()) {
            return Optional.of("its host's CPU is " + percent(host.get()) + " busy");
        }
        // A JVM rounds a quota up to whole cores, and its metrics give only that number.
        double allowed = tier.peak(Figure.CORES).orElse(0.0);
        double cores = tier.cpuShare().get() * allowed;
        boolean quotaMayBind = tier.hasOnlyMetrics() && cores >= SMALLEST_QUOTA && cores > allowed - 1;
        return Optional.of("a container's CPU limit may hold it at " + percent(cores)
                        + " of a core, so look at that first")
                .filter(doubt -> quotaMayBind);
    }
}
