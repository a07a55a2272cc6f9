package rpcbench.analysis.decide;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rpcbench.model.Run;
import rpcbench.model.TurnRound;

/**
 * Each cell's replies over its time. A cell that left a race early saw other moments of the machine than those that
 * stayed, so its figure can be adjusted for the speed of its rounds, and so that no one set of JVMs outweighs the
 * others. No round is discarded: a pause may be the cell's own.
 */
public final class Throughputs {
    private static final int MAX_PASSES = 200;
    private static final double SETTLED = 1e-4;

    /** After about this many rounds, the noise that is left is as large as the difference between two JVMs. */
    private static final double ROUNDS_WORTH_A_JVM = 20;

    private final List<Round> rounds;

    /** By cell and round; the seconds are 0 where the cell took no part. */
    private final double[][] replies;

    private final double[][] seconds;

    /** The machine's speed in each round, 1 on average. */
    private final double[] speeds;

    private final double[] rates;
    private final double[] weights;

    private Throughputs(List<Integer> cells, List<Round> rounds, boolean adjust) {
        this.rounds = rounds;
        replies = new double[cells.size()][rounds.size()];
        seconds = new double[cells.size()][rounds.size()];
        speeds = new double[rounds.size()];
        rates = new double[cells.size()];
        Map<Integer, Integer> rows = new HashMap<>();
        cells.forEach(cell -> rows.put(cell, rows.size()));
        for (int round = 0; round < rounds.size(); round++) {
            for (TurnRound.Part part : rounds.get(round).parts()) {
                Integer row = rows.get(part.cell());
                if (row != null && part.seconds() > 0) {
                    replies[row][round] = (double) part.ok();
                    seconds[row][round] = part.seconds();
                }
            }
        }
        weights = new double[rounds.size()];
        int from = 0;
        for (int to = 1; to <= rounds.size(); to++) {
            if (to == rounds.size()
                    || Round.launch(rounds.get(to).id())
                            != Round.launch(rounds.get(from).id())) {
                Arrays.fill(weights, from, to, adjust ? weight(to - from) : 1);
                from = to;
            }
        }
        Arrays.fill(speeds, 1);
        fitRates();
    }

    /** The throughputs of a run's cells, in their order. */
    public static List<Series> of(Run run, List<Integer> cells, List<Round> rounds, boolean adjust) {
        return of(cells, rounds, adjust).stream()
                .map(series -> series.withCountingError(CountingError.of(run, series.cell())))
                .toList();
    }

    /** One series for each cell, in their order. */
    static List<Series> of(List<Integer> cells, List<Round> rounds, boolean adjust) {
        Throughputs fit = new Throughputs(cells, rounds, adjust);
        if (adjust && rounds.stream().anyMatch(round -> round.parts().size() < cells.size())) {
            double change = 1;
            for (int pass = 0; pass < MAX_PASSES && change > SETTLED; pass++) {
                fit.fitSpeeds();
                change = fit.fitRates();
            }
        }
        List<Series> series = new ArrayList<>();
        for (int row = 0; row < cells.size(); row++) {
            series.add(fit.series(cells.get(row), row));
        }
        return series;
    }

    /** Of each round of a launch. The more rounds one set of JVMs has had, the less another says about JVMs in general. */
    static double weight(int roundsInLaunch) {
        return 1 / (1 + roundsInLaunch / ROUNDS_WORTH_A_JVM);
    }

    /** Returns the largest relative change of a rate. */
    private double fitRates() {
        double change = 0;
        for (int row = 0; row < rates.length; row++) {
            double total = 0;
            double time = 0;
            for (int round = 0; round < speeds.length; round++) {
                total += weights[round] * replies[row][round];
                time += weights[round] * seconds[row][round] * speeds[round];
            }
            double rate = total == 0 ? 0 : total / time;
            change = rate == 0 ? change : Math.max(change, Math.abs(rates[row] / rate - 1));
            rates[row] = rate;
        }
        return change;
    }

    private void fitSpeeds() {
        double sum = 0;
        for (int round = 0; round < speeds.length; round++) {
            double total = 0;
            double expected = 0;
            for (int row = 0; row < rates.length; row++) {
                total += replies[row][round];
                expected += seconds[row][round] * rates[row];
            }
            speeds[round] = expected == 0 ? 1 : total / expected;
            sum += speeds[round];
        }
        for (int round = 0; round < speeds.length; round++) {
            speeds[round] *= speeds.length / sum;
        }
    }

    /**
     * The rate weighs each round by its time, so the deviations do too: a round that a pause made ten times as long deviates
     * as much as it moved the rate. A round in which none of the cell's turns counted deviates by 0. It stays in the series,
     * since the cause is often a rival's pause, which must still be paired with something.
     */
    private Series series(int cell, int row) {
        int[] counted = IntStream.range(0, rounds.size())
                .filter(round -> seconds[row][round] > 0)
                .toArray();
        int[] own = counted.length < Noise.MIN_ROUNDS
                ? counted
                : IntStream.range(0, rounds.size())
                        .filter(round -> rounds.get(round).parts().stream().anyMatch(part -> part.cell() == cell))
                        .toArray();
        double meanSeconds = Arrays.stream(own)
                        .mapToDouble(round -> weights[round] * seconds[row][round])
                        .sum()
                / Arrays.stream(own).mapToDouble(round -> weights[round]).sum();
        double rate = rates[row];
        return new Series(
                cell,
                rate,
                Arrays.stream(own).mapToLong(round -> rounds.get(round).id()).toArray(),
                Arrays.stream(own)
                        .mapToDouble(round ->
                                rate == 0 ? 0 : (replies[row][round] / rate - seconds[row][round]) / meanSeconds)
                        .toArray());
    }
}
