package rpcbench.analysis.studies;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.core.FailureKind;
import rpcbench.model.Extras;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.process.control.Census;

/**
 * What idle connections cost the providers. The kernel's memory for their sockets is not in it.
 *
 * @param held in the trial that held fewest
 * @param heapBytesEach live heap for each connection
 * @param bytesEach that and what is resident off the heap; absent for a target, or if some connections did not open
 */
public record IdleConnectionCost(
        int wanted,
        int held,
        Map<FailureKind, Long> failures,
        @Nullable Double heapBytesEach,
        @Nullable Double bytesEach,
        @Nullable Double threadsEach) {
    static @Nullable IdleConnectionCost of(Evidence cell) {
        List<Extras> trials = cell.trials().stream()
                .map(TrialRecord::extras)
                .filter(extras -> extras.get(IdleConnectionCounts.FIELD).isPresent())
                .toList();
        IdleConnectionCounts worst = trials.stream()
                .flatMap(extras -> extras.get(IdleConnectionCounts.FIELD).stream())
                .min(Comparator.comparingInt(IdleConnectionCounts::open))
                .orElse(null);
        if (worst == null) {
            return null;
        }
        boolean whole =
                worst.open() == worst.wanted() && !trials.get(0).footprints().isEmpty();
        List<Extras.Footprint> footprints =
                trials.stream().flatMap(trial -> trial.footprints().stream()).toList();
        double connections = footprints.stream()
                .mapToDouble(jvm -> connectionsIn(jvm, cell.run()))
                .sum();
        Function<ToLongFunction<Extras.Footprint>, @Nullable Double> each = growth -> !whole || connections == 0
                ? null
                : footprints.stream().mapToLong(growth).sum() / connections;
        return new IdleConnectionCost(
                worst.wanted(),
                worst.open(),
                worst.failures(),
                each.apply(jvm -> grew(jvm, Census::liveHeapBytes)),
                // Connections free nothing off the heap, so a fall there is the compiler's, and is no saving.
                each.apply(jvm -> grew(jvm, Census::liveHeapBytes) + Math.max(0, grew(jvm, Census::nativeBytes))),
                each.apply(jvm -> grew(jvm, Census::threads)));
    }

    private static long grew(Extras.Footprint jvm, ToLongFunction<Census> figure) {
        return figure.applyAsLong(jvm.after()) - figure.applyAsLong(jvm.before());
    }

    /**
     * How many idle connections the provider had when its footprint was measured. That happens once, in its first trial, which
     * may be of another cell with more or fewer consumers or providers.
     */
    private static double connectionsIn(Extras.Footprint footprint, Run run) {
        Extras first = run.trials().stream()
                .filter(trial -> trial.extras().footprints().contains(footprint))
                .min(Comparator.comparingLong(TrialRecord::startMillis))
                .orElseThrow()
                .extras();
        return (double) first.get(IdleConnectionCounts.FIELD).orElseThrow().open()
                / first.footprints().size();
    }
}
