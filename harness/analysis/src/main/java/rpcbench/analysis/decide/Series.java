package rpcbench.analysis.decide;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.hipparchus.stat.StatUtils;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;

/** One figure of one cell, as reports print it, and how it varied from round to round. */
public final class Series {
    private final int cell;
    private final double figure;
    private final long[] rounds;
    private final double[] deviations;
    private final double countingError;

    /**
     * @param rounds the id of each, rising
     * @param deviations how far each round was from the figure, as a fraction of it
     */
    Series(int cell, double figure, long[] rounds, double[] deviations) {
        this(cell, figure, rounds, deviations, 0);
    }

    private Series(int cell, double figure, long[] rounds, double[] deviations, double countingError) {
        this.countingError = countingError;
        this.cell = cell;
        this.figure = figure;
        this.rounds = rounds;
        this.deviations = deviations;
    }

    /**
     * A percentile of the merged histograms, in milliseconds. The windows' own percentiles do not average to it, so a
     * round's deviation comes from leaving that round out (the jackknife).
     */
    public static Series ofPercentile(int cell, List<TrialRecord> trials, double percentile) {
        List<TrialRecord> windows = windowsOf(cell, trials);
        Histogram all = Latencies.newHistogram();
        List<Histogram> parts = windows.stream()
                .map(trial -> Latencies.merge(trial.drivers().stream().map(LoadResult::latency)))
                .toList();
        parts.forEach(all::add);
        double nanos = (double) all.getValueAtPercentile(percentile);
        double[] deviations = new double[parts.size()];
        for (int i = 0; i < deviations.length; i++) {
            all.subtract(parts.get(i));
            deviations[i] = (parts.size() - 1)
                    * Math.log(Math.max(1, nanos) / (double) Math.max(1, all.getValueAtPercentile(percentile)));
            all.add(parts.get(i));
        }
        return new Series(cell, nanos / 1e6, ids(windows), deviations);
    }

    /** The good replies of some whole windows, over their time. */
    public static Series ofThroughput(int cell, List<TrialRecord> trials, Plan plan) {
        return ofQuotient(
                cell, trials, trial -> trial.throughput(plan) * trial.seconds(plan), trial -> trial.seconds(plan));
    }

    /** One total over another, such as CPU time over calls. The figure is 0 if either total is. */
    public static Series ofQuotient(
            int cell,
            List<TrialRecord> trials,
            ToDoubleFunction<TrialRecord> amount,
            ToDoubleFunction<TrialRecord> per) {
        List<TrialRecord> windows = windowsOf(cell, trials);
        double meanAmount = windows.stream().mapToDouble(amount).average().orElse(0);
        double meanPer = windows.stream().mapToDouble(per).average().orElse(0);
        boolean known = meanAmount > 0 && meanPer > 0;
        return new Series(
                cell,
                known ? meanAmount / meanPer : 0,
                ids(windows),
                windows.stream()
                        .mapToDouble(trial -> known
                                ? amount.applyAsDouble(trial) / meanAmount - per.applyAsDouble(trial) / meanPer
                                : 0)
                        .toArray());
    }

    private static List<TrialRecord> windowsOf(int cell, List<TrialRecord> trials) {
        return trials.stream()
                .filter(trial -> trial.cell() == cell && trial.failure() == null)
                .sorted(Comparator.comparingLong(trial -> Round.id(trial.launch(), trial.round())))
                .toList();
    }

    private static long[] ids(List<TrialRecord> windows) {
        return windows.stream()
                .mapToLong(trial -> Round.id(trial.launch(), trial.round()))
                .toArray();
    }

    /** See {@link CountingError}. */
    Series withCountingError(double fraction) {
        return new Series(cell, figure, rounds, deviations, fraction);
    }

    double countingError() {
        return countingError;
    }

    public int cell() {
        return cell;
    }

    /** 0 when no request succeeded. */
    public double figure() {
        return figure;
    }

    public int size() {
        return rounds.length;
    }

    long round(int index) {
        return rounds[index];
    }

    double deviation(int index) {
        return deviations[index];
    }

    double variance() {
        return StatUtils.variance(deviations);
    }

    boolean hasSameRoundsAs(Series other) {
        return Arrays.equals(rounds, other.rounds);
    }

    public int[] launches() {
        return IntStream.range(0, size())
                .map(index -> Round.launch(rounds[index]))
                .distinct()
                .toArray();
    }

    /** The same rounds, each exactly at the figure. */
    Series withoutNoise() {
        return new Series(cell, figure, rounds, new double[size()]);
    }

    /** With one sample for each launch. */
    public Series byLaunch() {
        return new Series(
                cell,
                figure,
                Arrays.stream(launches())
                        .mapToLong(launch -> Round.id(launch, 0))
                        .toArray(),
                Arrays.stream(launches())
                        .mapToDouble(launch -> IntStream.range(0, size())
                                .filter(index -> Round.launch(rounds[index]) == launch)
                                .mapToDouble(this::deviation)
                                .average()
                                .orElseThrow())
                        .toArray());
    }
}
