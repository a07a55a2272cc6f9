package rpcbench.analysis.decide;

import java.util.Arrays;

/** The differences between two series in the rounds that they share, from which their {@link Noise} is estimated. */
final class Differences {
    /** The variance between two stretches of time on one machine: a speed can differ by 20% between them. */
    private static final double DRIFT = 0.09 * 0.09;

    /** The usual difference between JVMs weighs as much as this many launches of the run's own. */
    private static final int PRIOR_LAUNCHES = 4;

    /** A variance this many times the expected one is taken as it was measured. */
    private static final double SURPRISE_IN_ROUNDS = 5;

    private static final double SURPRISE_IN_LAUNCHES = 9;

    private final Series a;
    private final Series b;

    /** For each launch, its shared rounds and the sum of their differences. */
    private final int[] counts;

    private final double[] sums;
    private int launches;
    private int rounds;
    private double squares;

    Differences(Series a, Series b) {
        this.a = a;
        this.b = b;
        counts = new int[a.size()];
        sums = new double[a.size()];
        int launch = -1;
        int j = 0;
        for (int i = 0; i < a.size(); i++) {
            while (j < b.size() && b.round(j) < a.round(i)) {
                j++;
            }
            if (j < b.size() && b.round(j) == a.round(i)) {
                if (Round.launch(a.round(i)) != launch) {
                    launch = Round.launch(a.round(i));
                    launches++;
                }
                double difference = a.deviation(i) - b.deviation(j);
                counts[launches - 1]++;
                sums[launches - 1] += difference;
                squares += difference * difference;
                rounds++;
            }
        }
    }

    boolean arePaired() {
        return rounds >= Noise.MIN_ROUNDS;
    }

    int freedom() {
        return launchesHaveRounds() ? rounds - launches : rounds - 1;
    }

    /** Of one round's difference. */
    double variance() {
        double explained = 0;
        double total = 0;
        for (int launch = 0; launch < launches; launch++) {
            explained += sums[launch] * sums[launch] / counts[launch];
            total += sums[launch];
        }
        return Math.max(1e-10, (squares - (launchesHaveRounds() ? explained : total * total / rounds)) / freedom());
    }

    Noise noise(double jvms, PooledNoise pooled, boolean adjusted) {
        if (!arePaired()) {
            return unpaired(jvms);
        }
        double own = variance();
        int borrowed = own > SURPRISE_IN_ROUNDS * pooled.variance() ? 0 : pooled.freedom();
        double perRound = (own * freedom() + pooled.variance() * borrowed) / (freedom() + borrowed);
        Noise paired = withLaunches(perRound, freedom() + borrowed, jvms, adjusted);
        if (adjusted || a.hasSameRoundsAs(b)) {
            return paired;
        }
        Noise unpaired = unpaired(jvms);
        return unpaired.standardError() > paired.standardError() ? unpaired : paired;
    }

    /** Moves the usual variance between JVMs towards the one that the launches show (DerSimonian and Laird). */
    private Noise withLaunches(double perRound, int freedom, double jvms, boolean adjusted) {
        double weights = 0;
        double squaredWeights = 0;
        double sum = 0;
        double sumOfSquares = 0;
        double shares = 0;
        double squaredShares = 0;
        double squaredSharesARound = 0;
        for (int launch = 0; launch < launches; launch++) {
            double weight = 1 / (jvms + perRound / counts[launch]);
            double mean = sums[launch] / counts[launch];
            weights += weight;
            squaredWeights += weight * weight;
            sum += weight * mean;
            sumOfSquares += weight * mean * mean;
            double share = counts[launch] * (adjusted ? Throughputs.weight(counts[launch]) : 1);
            shares += share;
            squaredShares += share * share;
            squaredSharesARound += share * share / counts[launch];
        }
        int seen = launches - 1;
        if (seen == 0) {
            return new Noise(rounds, perRound, freedom, 1, jvms, Noise.KNOWN, true, countingError());
        }
        double scatter = sumOfSquares - sum * sum / weights;
        double measured = Math.max(0, jvms + (scatter - seen) / (weights - squaredWeights / weights));
        boolean surprising = scatter > SURPRISE_IN_LAUNCHES * seen;
        return new Noise(
                rounds,
                perRound * rounds * squaredSharesARound / shares / shares,
                freedom,
                shares * shares / squaredShares,
                surprising ? measured : (PRIOR_LAUNCHES * jvms + seen * measured) / (PRIOR_LAUNCHES + seen),
                surprising ? seen : Noise.KNOWN,
                true,
                countingError());
    }

    private Noise unpaired(double jvms) {
        int fewest = Math.min(a.size(), b.size());
        if (fewest < Noise.MIN_ROUNDS) {
            return new Noise(fewest, 0, 0, 1, jvms, Noise.KNOWN, rounds > 0, countingError());
        }
        int[] first = a.launches();
        int[] second = b.launches();
        boolean met = Arrays.stream(first).anyMatch(launch -> Arrays.binarySearch(second, launch) >= 0);
        return new Noise(
                fewest,
                fewest * (a.variance() / a.size() + b.variance() / b.size()),
                fewest - 1,
                Math.min(first.length, second.length),
                met ? jvms : jvms + DRIFT,
                Noise.KNOWN,
                false,
                countingError());
    }

    private double countingError() {
        return a.countingError() + b.countingError();
    }

    /** With about one round in each launch, the two kinds of noise cannot be told apart, and count as the rounds'. */
    private boolean launchesHaveRounds() {
        return rounds - launches >= Noise.MIN_ROUNDS - 1;
    }
}
