package rpcbench.analysis.findings;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.core.Units;

/** Applies every rule to a cell. */
public final class Findings {
    /** At this share of its capacity, a resource counts as used up. */
    static final double SATURATED = 0.85;

    /** A cell gets one finding of each id, the first that is found. So a special case comes before the general rule. */
    private static final List<Rule> RULES = List.of(
            ServiceFaults::wrongProtocol,
            RestartFindings::providerRestarted,
            BenchmarkFaults::providerDown,
            BenchmarkFaults::outOfSequence,
            BenchmarkFaults::ports,
            BenchmarkFaults::openFiles,
            BenchmarkFaults::acceptQueue,
            BenchmarkFaults::timeouts,
            BenchmarkFaults::outOfMemory,
            BenchmarkFaults::keepAliveLost,
            BenchmarkFaults::skewedProviders,
            SoakFindings::growth,
            IdleConnectionFindings::connectionsLost,
            ServiceFaults::failedRequests,
            ServiceFaults::shortWindow,
            Diagnosis::find,
            QueueLimits::providerWorkers,
            QueueLimits::providerSelector,
            QueueLimits::clientPool,
            QueueLimits::consumerThreads,
            NetworkLimit::find,
            CpuQuotaLimit::find,
            CpuLimits::provider,
            CpuLimits::consumer,
            CpuLimits::generator,
            CpuLimits::shared,
            CpuLimits::gc,
            StoppedLoad::find,
            RepeatedData::find,
            MeasurementWarnings::notWarm,
            MeasurementWarnings::noisy,
            MeasurementWarnings::countMismatch,
            MeasurementWarnings::unequalWindows);

    private Findings() {}

    private interface Rule {

        Stream<Finding> find(Evidence cell);
    }

    /** Faults first, then limits, then doubts. The other cells of the run are needed to see a knee. */
    public static List<Finding> of(Evidence cell, List<Evidence> others) {
        if (!cell.traffic().stated().isEmpty()) {
            return MeasurementWarnings.unequalImports(cell).toList();
        }
        Map<FindingId, Finding> found = new LinkedHashMap<>();
        Stream.concat(RULES.stream().flatMap(rule -> rule.find(cell)), Knee.find(cell, others))
                .forEach(finding -> found.putIfAbsent(finding.id(), finding));
        List<FindingId.Kind> order = List.of(FindingId.Kind.FAULT, FindingId.Kind.LIMIT, FindingId.Kind.DOUBT);
        return found.values().stream()
                .sorted(Comparator.comparing(
                        finding -> order.indexOf(finding.id().kind())))
                .toList();
    }

    /** As opposed to a consumer's pool, which has the same id. */
    public static boolean blamesGeneratorsConnections(Finding finding) {
        return finding.advice().equals(QueueLimits.MORE_CONNECTIONS);
    }

    static Stream<Finding> when(boolean condition, Supplier<Finding> finding) {
        return condition ? Stream.of(finding.get()) : Stream.empty();
    }

    static String millis(double nanos) {
        return Units.figure(nanos / 1e6) + " ms";
    }
}
