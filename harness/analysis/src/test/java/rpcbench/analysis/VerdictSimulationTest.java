package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.model.plan.Plan;

/** Seeded runs on a machine that drifts and stumbles, with JVMs that each differ a little. */
class VerdictSimulationTest {
    private static final int RUNS = 2000;

    @ParameterizedTest
    @CsvSource({"2, 1, 8", "2, 1, 40", "2, 3, 4", "2, 10, 2", "6, 1, 8", "6, 3, 4"})
    void identicalCellsGetAWinnerInAtMostOneRunOfTwenty(int cells, int forks, int rounds) {
        double[] equal = DoubleStream.generate(() -> 1).limit(cells).toArray();
        double share = shareOfRuns(
                equal, forks, rounds, verdicts -> verdicts.stream().anyMatch(verdict -> verdict != Verdict.UNDECIDED));
        System.out.printf(
                "false winners with %d cells, %d forks, %d rounds: %.2f%%%n", cells, forks, rounds, 100 * share);
        assertThat(share).isLessThanOrEqualTo(0.05);
    }

    @Test
    void aCellThatIsHalfAgainAsFastWinsNineRunsOfTen() {
        double share = shareOfRuns(new double[] {1.5, 1}, 1, 8, verdicts -> verdicts.get(0) == Verdict.A);
        System.out.printf("true winners at 1.5x: %.2f%%%n", 100 * share);
        assertThat(share).isGreaterThanOrEqualTo(0.9);
    }

    private static double shareOfRuns(double[] speeds, int forks, int rounds, Predicate<List<Verdict>> outcome) {
        Random random = new Random(20_261_225);
        return IntStream.range(0, RUNS)
                        .filter(run -> outcome.test(simulate(speeds, forks, rounds, random)))
                        .count()
                / (double) RUNS;
    }

    /** Drift is a random walk of 2% a trial, noise is 3%, and one trial in twenty loses 10% to 40%. */
    private static List<Verdict> simulate(double[] speeds, int forks, int rounds, Random random) {
        Plan plan = Runs.plan(forks, rounds, List.of());
        Sampling sampling = new Sampling(plan);
        double[][] samples = new double[speeds.length][sampling.byFork() ? forks : forks * rounds];
        double drift = 0;
        for (int fork = 0; fork < forks; fork++) {
            double[] offsets = random.doubles(speeds.length, 0.98, 1.02).toArray();
            for (int round = 0; round < rounds; round++) {
                List<Integer> order = new ArrayList<>(
                        IntStream.range(0, speeds.length).boxed().toList());
                Collections.shuffle(order, random);
                for (int cell : order) {
                    drift += 0.02 * random.nextGaussian();
                    double outlier = random.nextInt(20) == 0 ? random.nextDouble(0.6, 0.9) : 1;
                    samples[cell][sampling.byFork() ? fork : fork * rounds + round] +=
                            speeds[cell] * offsets[cell] * outlier * Math.exp(drift + 0.03 * random.nextGaussian());
                }
            }
        }
        List<Verdict> verdicts = new ArrayList<>();
        for (int a = 0; a < speeds.length; a++) {
            for (int b = a + 1; b < speeds.length; b++) {
                double[] first = samples[a];
                double[] second = samples[b];
                double[] logs = IntStream.range(0, first.length)
                        .mapToDouble(i -> Math.log(first[i] / second[i]))
                        .toArray();
                verdicts.add(Ratio.of(logs, speeds.length * (speeds.length - 1) / 2, sampling, Verdict.A)
                        .verdict());
            }
        }
        return verdicts;
    }
}
