package rpcbench.analysis.sizing;

/** The arithmetic from a day's requests to a peak rate, and from a rate to machines. */
public final class Demand {
    public static final int SECONDS_A_DAY = 86_400;

    private Demand() {}

    /** The rate when a share of a day's requests comes in a share of the day. */
    public static double peakRate(double daily, double ofRequests, double ofDay) {
        return daily * ofRequests / (SECONDS_A_DAY * ofDay);
    }

    /** Without spares. The small allowance keeps rounding error from ordering a machine. */
    public static long machines(double rate, double capacity, double utilisation) {
        return Math.max(1, (long) Math.ceil(rate / (capacity * utilisation) - 1e-9));
    }
}
