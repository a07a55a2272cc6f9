package rpcbench.load;

import org.HdrHistogram.Histogram;
import rpcbench.model.Latencies;

/** Rebuilds a histogram from ab's two partial views of latency, so that its trials can be merged like any others. */
final class AbLatency {
    private AbLatency() {}

    /**
     * Each request is placed on the line between the two percentiles around it, and then kept within the whole
     * millisecond that ab gave it. The first rule is exact where requests are fast, the second in the tail.
     *
     * @param percentiles milliseconds at 0%, 1% and so on to 100%
     * @param wholeMillis every request's rounded time, in rising order
     */
    static Histogram rebuild(double[] percentiles, int[] wholeMillis) {
        Histogram histogram = Latencies.newHistogram();
        int count = wholeMillis.length;
        int above = 0;
        for (int rank = 0; rank < count; rank++) {
            while (rankOf(above, count) < rank) {
                above++;
            }
            int below = Math.max(0, above - 1);
            int span = rankOf(above, count) - rankOf(below, count);
            double along = span == 0 ? 1 : (double) (rank - rankOf(below, count)) / span;
            double onLine = percentiles[below] + along * (percentiles[above] - percentiles[below]);
            double millis = Math.max(wholeMillis[rank] - 0.5, Math.min(wholeMillis[rank] + 0.5, onLine));
            histogram.recordValue(Math.round(millis * 1e6));
        }
        return histogram;
    }

    /** The request that ab reports for a percentile. */
    private static int rankOf(int percent, int count) {
        return (int) Math.min(count - 1, (long) count * percent / 100);
    }
}
