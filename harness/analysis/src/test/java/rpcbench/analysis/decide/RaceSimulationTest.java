package rpcbench.analysis.decide;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.rank.RaceStep;
import rpcbench.analysis.rank.Standing;
import rpcbench.core.settings.Settings;
import rpcbench.model.TurnRound;

/** Seeded races on a {@link Machine}, where the truth is known. Each kind is run {@code -Draces} over its cells times. */
class RaceSimulationTest {
    private static final int RACES = Integer.getInteger("races", 300);
    private static final double WITHIN = 0.05;
    private static final double SECONDS_A_CELL = 0.2;

    /** @param wrong whether the loss of the recommended cell, taken as the last of the equals, is past its bound */
    private record Outcome(
            boolean wrong, boolean decided, List<Integer> good, boolean anyWorse, double seconds, int forks) {}

    /** The first cell is the best, and all the others are behind it by the same share. */
    @ParameterizedTest
    @CsvSource({
        "2, 0.03, 0.02",
        "2, 0.052, 0.02",
        "2, 0.052, 0",
        "3, 0.052, 0.02",
        "7, 0.03, 0.02",
        "7, 0.052, 0.02",
        "7, 0.052, 0",
        "30, 0.052, 0.02"
    })
    void theTrueLossExceedsItsBoundInAtMostOneRaceOfTwenty(int cells, double behind, double offset) {
        double[] speeds = new double[cells];
        Arrays.fill(speeds, 1 - behind);
        speeds[0] = 1;
        List<Outcome> races = races(
                "%d cells, the others %s behind".formatted(cells, behind), speeds, offset, Math.min(400, 30 * cells));
        assertThat(share(races, Outcome::wrong)).isLessThanOrEqualTo(0.05);
    }

    @ParameterizedTest
    @CsvSource({"7", "30"})
    void aFieldWithTwoCloseLeadersIsDecided(int cells) {
        double[] speeds = IntStream.range(0, cells)
                .mapToDouble(cell -> cell < 2 ? 1 - 0.01 * cell : 1 - 0.6 * cell / cells)
                .toArray();
        List<Outcome> races = races(cells + " cells, spread over 60%", speeds, 0.02, 20 + 5 * cells);
        assertThat(share(races, Outcome::wrong)).isLessThanOrEqualTo(0.05);
        assertThat(share(races, Outcome::decided)).isGreaterThanOrEqualTo(0.9);
    }

    @Test
    void threeEqualCellsAreATie() {
        List<Outcome> races = races("3 equal cells", new double[] {1, 1, 1}, 0.02, 120);
        assertThat(share(races, Outcome::anyWorse)).isLessThanOrEqualTo(0.05);
        assertThat(share(races, Outcome::decided)).isGreaterThanOrEqualTo(0.95);
        assertThat(share(races, race -> race.good().size() == 3)).isGreaterThanOrEqualTo(0.75);
    }

    @Test
    void aCellThatIsATenthSlowerIsNotCalledAsGood() {
        List<Outcome> races = races("2 cells, one 0.1 behind", new double[] {1, 0.9}, 0.02, 60);
        assertThat(share(races, race -> race.good().equals(List.of(0)))).isGreaterThanOrEqualTo(0.95);
    }

    private static List<Outcome> races(String name, double[] speeds, double offset, double budget) {
        Jvms jvms = new Jvms(
                IntStream.range(0, speeds.length)
                        .mapToObj(cell -> Settings.of(Map.of("path", "direct", "replica", offset == 0 ? 1 : cell + 1)))
                        .toList(),
                cell -> true,
                8);
        Random random = new Random(20_261_226);
        // Races of two cells are quick, and it takes this many to tell 4% from 5%.
        int count = speeds.length == 2 ? 3 * RACES : Math.max(20, RACES / speeds.length);
        List<Outcome> races = IntStream.range(0, count)
                .mapToObj(race -> race(speeds, jvms, new Machine(random, speeds.length, offset), budget))
                .toList();
        System.out.printf(
                Locale.ROOT,
                "%-36s JVMs %.0f%%, budget %3.0f s: past the bound %4.1f%%, decided %5.1f%%, all as good %5.1f%%,"
                        + " one called worse %5.1f%%, %4.1f s, %.1f forks%n",
                name,
                100 * offset,
                budget,
                100 * share(races, Outcome::wrong),
                100 * share(races, Outcome::decided),
                100 * share(races, race -> race.good().size() == speeds.length),
                100 * share(races, Outcome::anyWorse),
                races.stream().mapToDouble(Outcome::seconds).average().orElseThrow(),
                races.stream().mapToInt(Outcome::forks).average().orElseThrow());
        return races;
    }

    private static Outcome race(double[] speeds, Jvms jvms, Machine machine, double budget) {
        Rivals rivals =
                new Rivals("", "", IntStream.range(0, speeds.length).boxed().toList(), false);
        Ranking.Rule rule = new Ranking.Rule(Metric.THROUGHPUT, WITHIN, true, true, jvms);
        List<Round> rounds = new ArrayList<>();
        int launch = 1;
        while (true) {
            List<Series> series = Throughputs.of(rivals.cells(), rounds, true);
            QuestionData data = new QuestionData(rivals, rule, rounds, series, series, Set.of(), Set.of(), Map.of());
            Standing standing = RaceStep.standings(List.of(data), 1, data.seconds(), budget, false)
                    .get(0);
            if (standing.next() == Standing.Next.DONE) {
                return outcome(speeds, data, launch);
            } else if (standing.next() == Standing.Next.FORK) {
                machine.startJvms();
                launch++;
            }
            machine.nextRound();
            List<TurnRound.Part> parts = standing.racing().stream()
                    .map(cell -> machine.turns(cell, 20_000 * speeds[cell], SECONDS_A_CELL, 0))
                    .toList();
            rounds.add(new Round(Round.id(launch, rounds.size()) + 1, SECONDS_A_CELL * parts.size(), parts));
        }
    }

    private static Outcome outcome(double[] speeds, QuestionData data, int forks) {
        Ranking ranking = data.ranking();
        Series leader = ranking.ranked().get(0);
        List<Integer> good = ranking.ranked().stream()
                .filter(ranking::isGoodEnough)
                .map(Series::cell)
                .sorted()
                .toList();
        int chosen = good.isEmpty() ? leader.cell() : good.get(good.size() - 1);
        return new Outcome(
                1 - speeds[chosen] > ranking.maxLoss(data.figure(chosen)),
                data.isDecided(),
                good,
                ranking.ranked().stream().anyMatch(cell -> ranking.beats(leader, cell)),
                data.seconds(),
                forks);
    }

    private static double share(List<Outcome> races, Predicate<Outcome> test) {
        return (double) races.stream().filter(test).count() / races.size();
    }
}
