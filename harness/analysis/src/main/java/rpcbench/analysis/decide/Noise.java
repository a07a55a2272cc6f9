package rpcbench.analysis.decide;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hipparchus.distribution.continuous.TDistribution;

/**
 * How far the measured gap between two scores may be from the true one. It has a part that more rounds reduce, and a
 * part that only fresh JVMs reduce. Variances are those of relative differences.
 *
 * @param perRound the variance of one round
 * @param roundFreedom the degrees of freedom behind it
 * @param perLaunch the variance of one set of JVMs
 * @param launchFreedom the degrees of freedom behind it
 * @param launches how many equally long launches the rounds are worth
 * @param paired whether the two cells ran in the same rounds
 * @param countingError of both cells together, which nothing reduces; see {@link CountingError}
 */
public record Noise(
        int rounds,
        double perRound,
        int roundFreedom,
        double launches,
        double perLaunch,
        int launchFreedom,
        boolean paired,
        double countingError) {
    /** Below this there is no estimate of the noise. */
    public static final int MIN_ROUNDS = 3;

    /** The degrees of freedom of a variance that is taken as known. */
    static final int KNOWN = 200;

    static final double RISK = 0.05;

    private static final Map<Long, Double> QUANTILES = new ConcurrentHashMap<>();

    /**
     * Of the gap between two cells of one run.
     *
     * @param jvms the usual variance between the processes that the two do not share
     * @param adjusted whether both figures were adjusted for the rounds that they are from
     */
    public static Noise between(Series a, Series b, double jvms, PooledNoise pooled, boolean adjusted) {
        return new Differences(a, b).noise(jvms, pooled, adjusted);
    }

    /** Of one cell's own figure. */
    public static Noise of(Series cell, double jvms, PooledNoise pooled, boolean adjusted) {
        return between(cell, cell.withoutNoise(), jvms, pooled, adjusted);
    }

    /**
     * Of the gap between two runs, whose samples cannot be paired (Welch).
     *
     * @param drift the factor that a 95% interval must allow for a machine that changed between them
     */
    public static Noise betweenRuns(Series a, Series b, double drift) {
        int fewest = Math.min(a.size(), b.size());
        double ofA = Math.max(1e-10, a.variance()) / a.size();
        double ofB = Math.max(1e-10, b.variance()) / b.size();
        double freedom = (ofA + ofB) * (ofA + ofB) / (ofA * ofA / (a.size() - 1) + ofB * ofB / (b.size() - 1));
        return new Noise(
                fewest,
                fewest * (ofA + ofB),
                (int) Math.round(freedom),
                1,
                Math.pow(Math.log(drift) / quantile(KNOWN, 2), 2),
                KNOWN,
                false,
                0);
    }

    public boolean isKnown() {
        return rounds >= MIN_ROUNDS;
    }

    public double standardError() {
        return isKnown() ? Math.sqrt(perRound / rounds + perLaunch / launches) : Double.POSITIVE_INFINITY;
    }

    /**
     * A one-sided margin of error, with each part widened for its own degrees of freedom.
     *
     * @param chances how many such margins share the risk of 5%; 2 gives half of a plain 95% interval
     */
    public double margin(double chances) {
        return margin(chances, chances);
    }

    public double margin(double chancesInRounds, double chancesInLaunches) {
        if (!isKnown()) {
            return Double.POSITIVE_INFINITY;
        }
        double ofRounds = quantile(roundFreedom, chancesInRounds);
        double ofLaunches = quantile(launchFreedom, chancesInLaunches);
        return countingError
                + Math.sqrt(ofRounds * ofRounds * perRound / rounds + ofLaunches * ofLaunches * perLaunch / launches);
    }

    /** What is expected after more rounds, on the JVMs that there are or spread over more launches. */
    public Noise after(int moreRounds, double moreLaunches) {
        return new Noise(
                rounds + moreRounds,
                perRound,
                roundFreedom + moreRounds,
                launches + moreLaunches,
                perLaunch,
                launchFreedom + (int) moreLaunches,
                paired,
                countingError);
    }

    private static double quantile(int freedom, double chances) {
        // Rounded, towards the wider margin, so that few quantiles have to be computed.
        int steps = Math.max(1, freedom >= KNOWN ? KNOWN : freedom > 20 ? freedom / 10 * 10 : freedom);
        long tenths = (long) Math.ceil(chances * 10);
        return QUANTILES.computeIfAbsent(
                tenths * (KNOWN + 1) + steps,
                key -> new TDistribution(steps).inverseCumulativeProbability(1 - RISK * 10 / (double) tenths));
    }
}
