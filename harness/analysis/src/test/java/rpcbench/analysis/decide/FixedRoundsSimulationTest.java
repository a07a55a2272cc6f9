package rpcbench.analysis.decide;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.settings.Settings;
import rpcbench.model.TurnRound;

/** Seeded runs of a fixed number of rounds on a {@link Machine}. */
class FixedRoundsSimulationTest {
    private static final int RUNS = 1000;

    @ParameterizedTest
    @CsvSource({"2, 1, 8", "2, 1, 40", "2, 3, 4", "2, 10, 2", "6, 1, 8", "6, 3, 4"})
    void identicalCellsGetAWinnerInAtMostOneRunOfTwenty(int cells, int forks, int rounds) {
        double share = shareOfRuns(
                speeds(cells, 1),
                forks,
                rounds,
                ranking -> ranking.ranked().stream()
                        .anyMatch(a -> ranking.ranked().stream().anyMatch(b -> ranking.beats(a, b))));
        System.out.printf(
                "false winners with %d cells, %d forks, %d rounds: %.1f%%%n", cells, forks, rounds, 100 * share);
        assertThat(share).isLessThanOrEqualTo(0.05);
    }

    @ParameterizedTest
    @CsvSource({"2, 3", "2, 8", "6, 8", "30, 8"})
    void theLeadersLossExceedsItsBoundInAtMostOneRunOfTwenty(int cells, int rounds) {
        double[] speeds = speeds(cells, 0.97);
        double share = shareOfRuns(speeds, 1, rounds, ranking -> {
            Series leader = ranking.ranked().get(0);
            return 1 - speeds[leader.cell()] > ranking.maxLoss(leader);
        });
        System.out.printf("past the bound with %d cells, %d rounds: %.1f%%%n", cells, rounds, 100 * share);
        assertThat(share).isLessThanOrEqualTo(0.05);
    }

    @Test
    void aCellThatIsHalfAgainAsFastWinsNineRunsOfTen() {
        double share = shareOfRuns(
                speeds(2, 1 / 1.5),
                1,
                8,
                ranking -> ranking.ranked().get(0).cell() == 0
                        && ranking.beats(
                                ranking.ranked().get(0), ranking.ranked().get(1)));
        System.out.printf("true winners at 1.5x: %.1f%%%n", 100 * share);
        assertThat(share).isGreaterThanOrEqualTo(0.9);
    }

    private static double[] speeds(int cells, double ofTheOthers) {
        double[] speeds = new double[cells];
        Arrays.fill(speeds, ofTheOthers);
        speeds[0] = 1;
        return speeds;
    }

    private static double shareOfRuns(double[] speeds, int forks, int rounds, Predicate<Ranking> outcome) {
        List<Integer> cells = IntStream.range(0, speeds.length).boxed().toList();
        Jvms jvms = new Jvms(
                cells.stream()
                        .map(cell -> Settings.of(Map.of("path", "direct", "replica", cell + 1)))
                        .toList(),
                cell -> true,
                8);
        Random random = new Random(20_261_225);
        int count = 0;
        for (int run = 0; run < RUNS; run++) {
            Machine machine = new Machine(random, speeds.length, 0.02);
            List<Round> samples = new ArrayList<>();
            for (int fork = 1; fork <= forks; fork++) {
                machine.startJvms();
                for (int round = 1; round <= rounds; round++) {
                    machine.nextRound();
                    samples.add(new Round(
                            Round.id(fork, round),
                            cells.size(),
                            cells.stream()
                                    .map(cell -> new TurnRound.Part(
                                            cell, Math.round(20_000 * speeds[cell] * machine.sample(cell)), 0, 1))
                                    .toList()));
                }
            }
            Ranking.Rule rule = new Ranking.Rule(Metric.THROUGHPUT, 0.05, false, false, jvms);
            count += outcome.test(new Ranking(rule, Throughputs.of(cells, samples, false))) ? 1 : 0;
        }
        return (double) count / RUNS;
    }
}
