package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.SATURATED;
import static rpcbench.core.Units.figure;
import static rpcbench.core.Units.percent;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.CpuShares;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.core.Units;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.model.Role;

/** Limits that are a shortage of CPU. */
final class CpuLimits {
    /** On full cores, a process with this much of them is the main cause. */
    private static final double MOST = 0.5;

    /** With this much of the provider's cores, the load distorts what it measures. */
    private static final double INTRUDING = 0.1;

    static final double HEAVY_GC = 0.1;

    private CpuLimits() {}

    static Stream<Finding> provider(Evidence cell) {
        return saturated(cell, Role.PROVIDER, CpuShares::providers)
                .map(jvm -> FindingId.PROVIDER_CPU.found(
                        used("the provider", jvm),
                        "give the provider more cores or add providers; more workers will not help"));
    }

    static Stream<Finding> consumer(Evidence cell) {
        return saturated(cell, Role.CONSUMER, CpuShares::consumers)
                .map(jvm -> FindingId.CONSUMER_CPU.found(
                        used("the consumer", jvm),
                        "the provider can carry more than this; add consumer hosts, or use path: direct"));
    }

    static Stream<Finding> generator(Evidence cell) {
        int threads = cell.settings().get(Keys.DRIVER_THREADS);
        boolean ab = cell.settings().get(Keys.DRIVER) == Choices.DriverKind.AB;
        return IntStream.range(0, cell.drivers().size())
                .filter(share -> cell.drivers().get(share).cpuCores() >= SATURATED * threads
                        || (!cell.trials().isEmpty()
                                && dominates(CpuShares.on(cell.driverHost(share), cell), CpuShares::drivers)))
                .mapToObj(share -> FindingId.GENERATOR_CPU.found(
                        "the driver used %s of a core on %d %s, so this figure is a floor"
                                .formatted(
                                        percent(cell.drivers().get(share).cpuCores()),
                                        threads,
                                        threads == 1 ? "thread" : "threads"),
                        ab
                                ? "ab has one thread; use driver: builtin or wrk"
                                : "raise driver-threads (--threads) if cores are free, or drive from more hosts"));
    }

    static Stream<Finding> shared(Evidence cell) {
        if (cell.targetIsLocal()) {
            return cell.hosts().stream()
                    .map(host -> CpuShares.on(host, cell))
                    .filter(cpu -> cpu.busy() >= SATURATED && cpu.drivers() >= INTRUDING)
                    .map(cpu -> FindingId.SHARED_CPU.found(
                            "the target is on the generator's machine, where the cores that the generator may use were %s busy, and drivers took %s of them"
                                    .formatted(percent(cpu.busy()), percent(cpu.drivers())),
                            "read this as a floor for the target; drive it from another host"));
        }
        return cell.jvms(Role.PROVIDER).stream()
                .map(jvm -> CpuShares.on(jvm.host(), cell))
                .filter(cpu -> cpu.busy() >= SATURATED && cpu.consumers() + cpu.drivers() >= INTRUDING)
                .map(cpu -> FindingId.SHARED_CPU.found(
                        "the provider's %s %s busy, and it had only %s of the CPU: consumers took %s and drivers %s"
                                .formatted(
                                        cpu.cores() == 1 ? "one core was" : cpu.cores() + " cores were",
                                        percent(cpu.busy()),
                                        percent(cpu.providers()),
                                        percent(cpu.consumers()),
                                        percent(cpu.drivers())),
                        "read this as a floor for the provider; give it cores of its own with hosts: or cpus:"));
    }

    static Stream<Finding> gc(Evidence cell) {
        return Arrays.stream(Role.values())
                .flatMap(role -> cell.jvms(role).stream()
                        .filter(jvm -> jvm.gcShare() >= HEAVY_GC)
                        .map(jvm -> FindingId.GC.found(
                                "the %s was paused for GC %s of the time, with a %s MB heap"
                                        .formatted(
                                                role,
                                                percent(jvm.gcShare()),
                                                Units.count(jvm.peak(sample ->
                                                                sample.jvm().heapMaxBytes())
                                                        >> 20)),
                                "choose a " + role + "-jvm with a larger heap, or zgc")));
    }

    /** Whether a provider had no CPU to spare, whoever took it. */
    static boolean providerIsStarved(Evidence cell, ProcessUsage provider) {
        return provider.cpuCores() >= SATURATED * provider.cores()
                || CpuShares.on(provider.host(), cell).busy() >= SATURATED
                || CpuQuotaLimit.throttles(cell, provider.host());
    }

    private static Stream<ProcessUsage> saturated(Evidence cell, Role role, ToDoubleFunction<CpuShares> share) {
        return cell.jvms(role).stream()
                .filter(jvm ->
                        jvm.cpuCores() >= SATURATED * jvm.cores() || dominates(CpuShares.on(jvm.host(), cell), share));
    }

    private static boolean dominates(CpuShares cpu, ToDoubleFunction<CpuShares> share) {
        return cpu.busy() >= SATURATED && share.applyAsDouble(cpu) >= MOST;
    }

    private static String used(String who, ProcessUsage jvm) {
        return "%s used %s of its %s, at %s \u00b5s of CPU a call"
                .formatted(
                        who,
                        figure(jvm.cpuCores()),
                        jvm.cores() == 1 ? "one core" : jvm.cores() + " cores",
                        figure(ProcessUsage.perCall(
                                        List.of(jvm), sample -> sample.jvm().cpuNanos())
                                / 1e3));
    }
}
