package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.core.Units;
import rpcbench.model.TrialRecord;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;

/**
 * How much the memory of two services grew over the second half of their sustained load. For a JVM it is the heap that
 * collections leave, since its resident size grows by itself.
 *
 * @param figure which memory was read, in words
 * @param outcome worse if the candidate leaks; undecided while it may only be filling a cache
 */
public record MemoryGrowth(
        String figure,
        long oldBytes,
        long newBytes,
        double seconds,
        @JsonIgnore Outcome outcome) {
    private static final double MEGABYTE = 1 << 20;

    /** Of growth beyond twice the reference's: what calls for more load, what is a leak after that, and what is one at once. */
    private static final double SUSPECT = 4 * MEGABYTE;

    private static final double LEAK = 12 * MEGABYTE;
    private static final double LARGE_LEAK = 128 * MEGABYTE;

    /** A service that is still growing after this many times the usual load is no longer filling its caches. */
    private static final double PATIENCE = 2.5;

    private static final int QUARTERS = 4;

    /** The first that a service has is used. */
    private static final List<Figure> FIGURES =
            List.of(Figure.HEAP_AFTER_GC_BYTES, Figure.HEAP_BYTES, Figure.RESIDENT_BYTES);

    /**
     * Empty unless both services were watched. Only the launch with the most windows counts.
     *
     * @param usualSeconds how long the load lasts if nothing is in doubt
     */
    static Optional<MemoryGrowth> of(List<TrialRecord> windows, int reference, int candidate, double usualSeconds) {
        List<TrialRecord> launch =
                windows.stream().collect(Collectors.groupingBy(TrialRecord::launch)).values().stream()
                        .max(Comparator.comparingInt(List::size))
                        .orElse(List.of());
        double seconds = launch.stream()
                .filter(trial -> trial.cell() == candidate)
                .mapToDouble(trial -> trial.drivers().get(0).seconds())
                .sum();
        boolean jvm = !readings(launch, candidate, Figure.HEAP_BYTES).isEmpty();
        return FIGURES.stream()
                .filter(figure -> !(jvm && figure == Figure.RESIDENT_BYTES))
                .filter(figure -> Stream.of(reference, candidate)
                        .allMatch(cell -> readings(launch, cell, figure).size() >= 2 * QUARTERS))
                .findFirst()
                .map(figure -> judge(
                        figure,
                        lows(readings(launch, reference, figure)),
                        lows(readings(launch, candidate, figure)),
                        seconds,
                        seconds / usualSeconds));
    }

    /** As a clause. */
    public String describe(String candidate, String reference) {
        return "the memory of %s (%s) grew by %s MB in %s s of load, and that of %s by %s MB"
                .formatted(
                        candidate,
                        figure,
                        Units.figure(newBytes / MEGABYTE),
                        Math.round(seconds),
                        reference,
                        Units.figure(oldBytes / MEGABYTE));
    }

    private static MemoryGrowth judge(Figure figure, double[] old, double[] next, double seconds, double timesUsual) {
        double oldGrowth = Math.max(0, old[3] - old[1]);
        double growth = Math.max(0, next[3] - next[1]);
        double excess = growth - 2 * oldGrowth;
        boolean stillRising = next[2] >= next[1] && next[3] - next[2] >= growth / 6;
        Outcome outcome;
        if (!stillRising || excess < (timesUsual < PATIENCE ? SUSPECT : LEAK)) {
            outcome = Outcome.GOOD_ENOUGH;
        } else {
            outcome = timesUsual >= (excess < LARGE_LEAK ? PATIENCE : 1) ? Outcome.WORSE : Outcome.UNDECIDED;
        }
        return new MemoryGrowth(
                figure == Figure.RESIDENT_BYTES ? "resident size" : "heap after collection",
                Math.round(oldGrowth),
                Math.round(growth),
                seconds / 2,
                outcome);
    }

    /** The lowest reading of each quarter, which leaves out garbage. */
    private static double[] lows(List<Double> readings) {
        return IntStream.range(0, QUARTERS)
                .mapToDouble(quarter -> Collections.min(readings.subList(
                        quarter * readings.size() / QUARTERS, (quarter + 1) * readings.size() / QUARTERS)))
                .toArray();
    }

    private static List<Double> readings(List<TrialRecord> windows, int cell, Figure figure) {
        return windows.stream()
                .filter(trial -> trial.cell() == cell)
                .flatMap(trial -> trial.extras().get(ServiceWatch.FIELD).stream())
                .flatMap(watch -> watch.readings().stream())
                .flatMap(reading -> reading.get(figure).stream())
                .toList();
    }
}
