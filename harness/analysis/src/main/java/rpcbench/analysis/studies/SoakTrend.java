package rpcbench.analysis.studies;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.descriptive.rank.Median;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.core.settings.Keys;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.ProcessRecord;
import rpcbench.model.RestartTimes;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Timing;
import rpcbench.process.control.Sample;

/**
 * How one figure moved over a soak.
 *
 * @param start the median of the first sixth of the trial, and {@code end} that of the last
 * @param worsening whether it moved the wrong way throughout, and by enough to matter
 * @param unconfirmed whether a heap rose like that, but no full collections were made that could tell a leak from garbage
 * @param points pairs of seconds and value
 */
public record SoakTrend(
        String figure,
        String unit,
        double start,
        double end,
        double perHour,
        boolean worsening,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unconfirmed,
        @JsonIgnore List<List<Double>> points) {
    private static final int PARTS = 6;
    private static final int MAX_POINTS = 300;
    private static final double MEGABYTE = 1 << 20;

    /** How much a figure must move to matter, as a factor and as an amount. A factor below 1 is of a fall. It must move in at least {@code moves} of the steps from one sixth to the next. */
    private record Threshold(double factor, double amount, int moves) {
        Threshold(double factor, double amount) {
            this(factor, amount, 3);
        }

        boolean isPassed(double from, double to) {
            return factor > 1 ? to >= factor * from && to - from >= amount : to <= factor * from && from - to >= amount;
        }
    }

    /** The heap is measured only at collections, and a short trial has few of them. */
    private static final Threshold HEAP = new Threshold(1.1, 8, 2);

    /** What the full collections before and after the trial say of a figure that rose. */
    private enum Check {
        AGREES,
        DISAGREES,
        MISSING
    }

    /** Of the cell's latest trial that is long enough. */
    public static List<SoakTrend> of(Evidence cell) {
        return cell.trials().stream()
                .filter(trial -> trial.drivers().get(0).seconds()
                                >= (trial.extras().cutShort() ? PARTS : Timing.SOAK.toSeconds() - 1)
                        && cell.settings().get(Keys.STAGES).isEmpty()
                        && trial.drivers().stream()
                                .allMatch(driver -> driver.stoppedBecause().isEmpty())
                        && trial.extras().get(RestartTimes.FIELD).isEmpty())
                .max(Comparator.comparingLong(TrialRecord::startMillis))
                .map(trial -> Stream.concat(
                                ofLoad(trial), trial.processes().stream().flatMap(process -> ofProcess(trial, process)))
                        .toList())
                .orElse(List.of());
    }

    private static Stream<SoakTrend> ofLoad(TrialRecord trial) {
        List<List<Tick>> seconds = IntStream.range(
                        0, trial.ticks().stream().mapToInt(List::size).min().orElse(0))
                .mapToObj(index ->
                        trial.ticks().stream().map(own -> own.get(index)).toList())
                .toList();
        List<List<Double>> rates = seconds.stream()
                .map(ticks -> List.of(
                        ticks.get(0).elapsedSeconds(),
                        ticks.stream()
                                .mapToDouble(tick -> tick.ok() / Math.max(1e-9, tick.seconds()))
                                .sum()))
                .toList();
        List<List<Double>> tails = seconds.stream()
                .map(ticks -> List.of(
                        ticks.get(0).elapsedSeconds(),
                        ticks.stream().mapToDouble(Tick::p99Millis).max().orElseThrow()))
                .filter(point -> point.get(1) > 0)
                .toList();
        return Stream.concat(
                trend("throughput", "calls/s", rates, new Threshold(0.7, 1), Check.AGREES),
                trend("p99 of each second", "ms", tails, new Threshold(2, 1), Check.AGREES));
    }

    /** A young collection leaves old garbage behind, so the heap counts as growing only if full collections agree. */
    private static Stream<SoakTrend> ofProcess(TrialRecord trial, ProcessRecord process) {
        Function<Function<Sample.Jvm, @Nullable Number>, List<List<Double>>> series = gauge -> process.window().stream()
                .flatMap(sample -> Stream.ofNullable(gauge.apply(sample.jvm()))
                        .map(value -> List.of(
                                (sample.atNanos() - process.window().get(0).atNanos()) / 1e9, value.doubleValue())))
                .toList();

        List<ProcessRecord> peers = trial.processes(process.role());
        String who = process.role() + (peers.size() > 1 ? " " + (peers.indexOf(process) + 1) : "");
        return Stream.of(
                        trend(
                                who + " heap after GC",
                                "MB",
                                series.apply(jvm ->
                                        jvm.heapAfterGcBytes() == null ? null : jvm.heapAfterGcBytes() / MEGABYTE),
                                HEAP,
                                liveHeap(trial, process)),
                        trend(
                                who + " descriptors",
                                "",
                                series.apply(Sample.Jvm::openFiles),
                                new Threshold(1.05, 10),
                                Check.AGREES),
                        trend(
                                who + " threads",
                                "",
                                series.apply(Sample.Jvm::threads),
                                new Threshold(1.05, 10),
                                Check.AGREES))
                .flatMap(trends -> trends);
    }

    /** A trial that was cut short has no footprints, and those of a trial with idle connections are not of its window. */
    private static Check liveHeap(TrialRecord trial, ProcessRecord process) {
        return trial.extras().footprints().stream()
                .filter(jvm -> jvm.process().equals(process.name())
                        && trial.extras().get(IdleConnectionCounts.FIELD).isEmpty())
                .map(jvm -> HEAP.isPassed(
                                jvm.before().liveHeapBytes() / MEGABYTE,
                                jvm.after().liveHeapBytes() / MEGABYTE)
                        ? Check.AGREES
                        : Check.DISAGREES)
                .findFirst()
                .orElse(Check.MISSING);
    }

    /** Worsening means that no sixth went back, and that the figure was still moving at the end. So a single step is not worsening. */
    private static Stream<SoakTrend> trend(
            String figure, String unit, List<List<Double>> points, Threshold threshold, Check check) {
        if (points.size() < PARTS) {
            return Stream.empty();
        }
        IntFunction<double[]> medians = column -> IntStream.range(0, PARTS)
                .mapToDouble(part -> new Median()
                        .evaluate(
                                points
                                        .subList(part * points.size() / PARTS, (part + 1) * points.size() / PARTS)
                                        .stream()
                                        .mapToDouble(point -> point.get(column))
                                        .toArray()))
                .toArray();
        double[] times = medians.apply(0);
        double[] values = medians.apply(1);
        double[] moves = IntStream.range(1, PARTS)
                .mapToDouble(part -> Math.signum(threshold.factor() - 1) * (values[part] - values[part - 1]))
                .toArray();
        double late = moves[PARTS - 2] + moves[PARTS - 3];
        boolean worsened = threshold.isPassed(values[0], values[PARTS - 1])
                && Arrays.stream(moves).allMatch(move -> move >= 0)
                && Arrays.stream(moves).filter(move -> move > 0).count() >= threshold.moves()
                // One step in the middle of a sixth moves two medians.
                && points.stream().map(point -> point.get(1)).distinct().count() > threshold.moves()
                && late >= 0.15 * Arrays.stream(moves).sum();
        int stride = points.size() / MAX_POINTS + 1;
        return Stream.of(new SoakTrend(
                figure,
                unit,
                values[0],
                values[PARTS - 1],
                3600 * (values[PARTS - 1] - values[0]) / (times[PARTS - 1] - times[0]),
                worsened && check == Check.AGREES,
                worsened && check == Check.MISSING,
                IntStream.range(0, points.size())
                        .filter(index -> index % stride == 0)
                        .mapToObj(points::get)
                        .toList()));
    }
}
