package rpcbench.analysis.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.analysis.findings.Diagnosis;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.findings.Findings;
import rpcbench.model.HostFacts;
import rpcbench.model.tune.ServiceSettings;
import rpcbench.model.tune.TuneGoal;
import rpcbench.model.watch.JvmSettings;
import rpcbench.model.watch.ServiceReading;

/**
 * What holds a cell back under all the load that it can take, and the changes that may lift that.
 *
 * @param sentence the diagnosis, for the user
 * @param findings those about the started service itself, and not about a tier behind it
 */
public record Limit(String sentence, List<Finding> findings, Evidence evidence) {
    /** A pool grows until the CPU would be used this many times over, since calls get cheaper under load. */
    private static final double HEADROOM = 1.5;

    private static final int MOST_GROWTH = 16;
    private static final int MOST_THREADS = 1024;

    /** A database serves other clients too, and often takes only a few hundred connections. */
    private static final int MOST_CONNECTIONS = 128;

    /** For a pool whose size could not be seen. Most libraries start with 8 or 10. */
    private static final long USUAL_SIZE = 10;

    private static final double FULL_HOST = 0.92;
    private static final long SMALL_HEAP = 256L << 20;

    /** Two services run side by side, so one heap gets at most this part of the free memory. */
    private static final int PARTS_OF_MEMORY = 3;

    static Limit of(Evidence evidence) {
        Optional<String> own = evidence.service().map(service -> service.tier().name());
        return new Limit(
                Diagnosis.sentence(evidence).orElse(""),
                Findings.of(evidence, List.of()).stream()
                        .filter(finding -> finding.id().kind() == FindingId.Kind.LIMIT)
                        .filter(finding -> finding.tier() == null || own.equals(Optional.of(finding.tier())))
                        .toList(),
                evidence);
    }

    /** The size of the full pool that this setting is for, if that was seen. */
    Optional<Long> sizeOf(String setting) {
        return findings.stream()
                .flatMap(finding -> Stream.ofNullable(finding.setting()))
                .filter(pool -> pool.name().equals(setting))
                .findFirst()
                .map(Finding.Setting::value);
    }

    /** Whether the setting is the size of a full pool of connections to another server. */
    public boolean isConnectionPool(String setting) {
        return findings.stream()
                .filter(finding -> finding.id() != FindingId.PROVIDER_WORKERS)
                .flatMap(finding -> Stream.ofNullable(finding.setting()))
                .anyMatch(pool -> pool.name().equals(setting));
    }

    /** Whether the limit is known, and is neither a full pool nor the heap. */
    public boolean isBeyondSettings() {
        return isCpu()
                || (!findings.isEmpty()
                        && !has(FindingId.PROVIDER_WORKERS)
                        && !has(FindingId.GC)
                        && findings.stream().allMatch(finding -> finding.setting() == null));
    }

    boolean isCpu() {
        return has(FindingId.PROVIDER_CPU) || has(FindingId.GENERATOR_CPU) || hostIsFull();
    }

    /**
     * For each setting that may help, its values. A later value is for when the one before it did harm.
     *
     * @param settings the cell's own
     * @param callers present if the user has set their number, since no pool needs to be larger
     */
    List<TuneGoal.Choice> cures(Map<String, String> settings, JvmSettings jvm, Optional<Integer> callers) {
        List<TuneGoal.Choice> cures = new ArrayList<>();
        for (Finding finding : findings) {
            Finding.Setting pool = finding.setting();
            if (pool != null && pool.property() && !hostIsFull()) {
                long size = Optional.ofNullable(settings.get(pool.name()))
                        .filter(value -> value.matches("\\d{1,9}"))
                        .map(Long::valueOf)
                        .orElse(Objects.requireNonNullElse(pool.value(), USUAL_SIZE));
                int most = finding.id() == FindingId.PROVIDER_WORKERS ? MOST_THREADS : MOST_CONNECTIONS;
                cures.add(largerPool(pool.name(), size, Math.min(most, callers.orElse(most))));
            }
        }
        if (has(FindingId.GC) && jvm.maxHeapBytes() != null) {
            long heap = jvm.maxHeapBytes();
            long free = evidence.run().header().hosts().stream()
                    .mapToLong(HostFacts::availableBytes)
                    .min()
                    .orElse(0);
            cures.add(new TuneGoal.Choice(
                    ServiceSettings.HEAP,
                    LongStream.of(heap <= SMALL_HEAP ? 4 : 2, 2)
                            .distinct()
                            .map(times -> times * heap)
                            .filter(bytes -> bytes <= free / PARTS_OF_MEMORY)
                            .mapToObj(bytes -> (bytes >> 20) + "m")
                            .toList()));
            cures.add(new TuneGoal.Choice(
                    ServiceSettings.COLLECTOR, List.of("Parallel".equals(jvm.collector()) ? "G1GC" : "ParallelGC")));
        }
        return cures;
    }

    /** Starts are dear, so the pool goes at once to about the size at which the CPU would become the limit. */
    private TuneGoal.Choice largerPool(String name, long size, int most) {
        double growth = Math.max(2, Math.min(MOST_GROWTH, HEADROOM / shareOfCores()));
        long round = 1L << Math.round(Math.log(size * growth) / Math.log(2));
        return new TuneGoal.Choice(
                name,
                LongStream.of(Math.max(round, 2 * size), 2 * size)
                        .map(value -> Math.min(most, value))
                        .filter(value -> value > size)
                        .distinct()
                        .mapToObj(String::valueOf)
                        .toList());
    }

    /** A larger pool cannot help then. A host that its compiler or other programs keep busy does not count. */
    private boolean hostIsFull() {
        return shareOfCores() >= 0.5
                && evidence.service()
                        .flatMap(service -> service.mean(ServiceReading.Figure.HOST_CPU_SHARE)
                                .map(busy -> busy
                                        - service.rate(ServiceReading.Figure.JIT_SECONDS)
                                                        .orElse(0.0)
                                                / cores(service)))
                        .filter(busy -> busy >= FULL_HOST)
                        .isPresent();
    }

    /** What the service and its load use. */
    private double shareOfCores() {
        double generator = evidence.targetIsLocal() ? evidence.traffic().cpuCores() : 0;
        return evidence.service()
                .map(service -> (service.workingCores() + generator) / cores(service))
                .orElse(0.0);
    }

    private static double cores(ServiceUsage service) {
        return service.peak(ServiceReading.Figure.CORES).orElse(1.0);
    }

    private boolean has(FindingId id) {
        return findings.stream().anyMatch(finding -> finding.id() == id);
    }
}
