package rpcbench.analysis.findings;

import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.wire.Units;

/** Applies every rule to a cell. */
public final class Findings {
    /** At this share of its capacity, a resource counts as used up. */
    static final double SATURATED = 0.85;

    private static final List<Rule> RULES = List.of(
            ServiceFaults::wrongProtocol,
            BenchmarkFaults::providerDown,
            BenchmarkFaults::outOfSequence,
            BenchmarkFaults::ports,
            BenchmarkFaults::openFiles,
            BenchmarkFaults::acceptQueue,
            BenchmarkFaults::timeouts,
            BenchmarkFaults::outOfMemory,
            BenchmarkFaults::keepAliveLost,
            BenchmarkFaults::skewedProviders,
            ServiceFaults::growth,
            ServiceFaults::connectionsLost,
            ServiceFaults::failedRequests,
            ServiceFaults::shortWindow,
            QueueLimits::providerWorkers,
            QueueLimits::providerSelector,
            QueueLimits::clientPool,
            QueueLimits::consumerThreads,
            NetworkLimit::find,
            CpuLimits::provider,
            CpuLimits::consumer,
            CpuLimits::generator,
            CpuLimits::shared,
            CpuLimits::gc,
            MeasurementWarnings::notWarm,
            MeasurementWarnings::noisy,
            MeasurementWarnings::countMismatch,
            MeasurementWarnings::unequalWindows);

    private Findings() {}

    private interface Rule {
        /** Only the first counts. */
        Stream<Finding> find(Evidence cell);
    }

    /** Faults first, then limits, then doubts. The other cells of the run are needed to see a knee. */
    public static List<Finding> of(Evidence cell, List<Evidence> others) {
        if (!cell.traffic().stated().isEmpty()) {
            return MeasurementWarnings.unequalImports(cell).toList();
        }
        Stream<Finding> found = RULES.stream().flatMap(rule -> rule.find(cell).limit(1));
        List<FindingId.Kind> order = List.of(FindingId.Kind.FAULT, FindingId.Kind.LIMIT, FindingId.Kind.DOUBT);
        return Stream.concat(found, Knee.find(cell, others).limit(1))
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
