package rpcbench.analysis.decide;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.analysis.versus.Versus;
import rpcbench.analysis.versus.VersusBudget;
import rpcbench.analysis.versus.VersusStep;
import rpcbench.core.Units;
import rpcbench.model.RequestCounts;
import rpcbench.model.TurnRound;

/** Seeded gates at 5% on a {@link Machine}, with the default budget, for builds that take 15 s to start and warm. */
class VersusSimulationTest {
    private static final int GATES = Integer.getInteger("races", 100);
    private static final double TOLERANCE = 0.05;

    /** Both builds fail this share of their calls. */
    private static final double FAILING = 0.0002;

    private static final double START_SECONDS = 15;
    private static final double ROUND_SECONDS = 0.5;

    /** The reserve of the default budget, each build's windows, and the sustained load. */
    private static final double OTHER_SECONDS = 40 + 15 + 60;

    private record Result(Outcome outcome, double seconds) {}

    @Test
    void theSameBuildPassesNineTimesOfTenAndNeverFails() {
        Map<Outcome, Double> shares = gates(1, true);
        assertThat(shares.get(Outcome.GOOD_ENOUGH)).isGreaterThanOrEqualTo(0.9);
        assertThat(shares).doesNotContainKey(Outcome.WORSE);
    }

    @Test
    void aBuildThatIsATenthSlowerFailsNineTimesOfTenAndNeverPasses() {
        Map<Outcome, Double> shares = gates(0.9, true);
        assertThat(shares.get(Outcome.WORSE)).isGreaterThanOrEqualTo(0.9);
        assertThat(shares).doesNotContainKey(Outcome.GOOD_ENOUGH);
    }

    @Test
    void equalBuildsThatPauseNowAndThenAreRarelyARegression() {
        Random random = new Random(20_261_228);

        assertThat(Stream.generate(() -> gate(new Machine(random, 2, 0.02).withPauses(2), 1, true, START_SECONDS))
                        .limit(40)
                        .filter(result -> result.outcome() == Outcome.WORSE))
                .hasSizeLessThanOrEqualTo(1);
    }

    @Test
    void oneLongPauseInATurnDoesNotMakeEqualBuildsARegression() {
        List<Round> rounds = IntStream.range(0, 20)
                .mapToObj(round -> new Round(
                        Round.id(1, round) + 1,
                        ROUND_SECONDS,
                        List.of(
                                new TurnRound.Part(0, 4000 + round % 3, 0, 0.2),
                                new TurnRound.Part(1, 4000, 0, round == 7 ? 2.2 : 0.2))))
                .toList();

        assertThat(check(rounds, false).outcome()).isEqualTo(Outcome.UNDECIDED);
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aLossRightAtTheLimitGetsEitherVerdictAtMostOnceInTwenty(boolean fresh) {
        Map<Outcome, Double> shares = gates(1 - TOLERANCE, fresh);
        assertThat(shares.getOrDefault(Outcome.GOOD_ENOUGH, 0.0)).isLessThanOrEqualTo(0.05);
        assertThat(shares.getOrDefault(Outcome.WORSE, 0.0)).isLessThanOrEqualTo(0.05);
    }

    @Test
    void buildsThatTakeMinutesToWarmAreStillToldApartWithinTheBudget() {
        assertThat(gates(1, true, 150).get(Outcome.GOOD_ENOUGH)).isGreaterThanOrEqualTo(0.9);
        assertThat(gates(0.88, true, 150))
                .doesNotContainKey(Outcome.GOOD_ENOUGH)
                .hasEntrySatisfying(Outcome.WORSE, share -> assertThat(share).isGreaterThanOrEqualTo(0.8));
    }

    /** The order service of the example is this noisy on two cores, and takes this long to start and warm. */
    @Test
    void noisyRoundsAreNotCutShortByFreshStarts() {
        Function<Random, Machine> noisy = random -> new Machine(random, 2, 0.02).withNoise(0.09);

        assertThat(gates(1, true, 100, noisy).get(Outcome.GOOD_ENOUGH)).isGreaterThanOrEqualTo(0.85);
        assertThat(gates(0.88, true, 100, noisy).get(Outcome.WORSE)).isGreaterThanOrEqualTo(0.95);
    }

    private static Map<Outcome, Double> gates(double speed, boolean fresh) {
        return gates(speed, fresh, START_SECONDS);
    }

    private static Map<Outcome, Double> gates(double speed, boolean fresh, double startSeconds) {
        return gates(speed, fresh, startSeconds, random -> new Machine(random, 2, 0.02));
    }

    private static Map<Outcome, Double> gates(
            double speed, boolean fresh, double startSeconds, Function<Random, Machine> machine) {
        Random random = new Random(20_261_227);
        Map<Outcome, Double> shares = new EnumMap<>(Outcome.class);
        double seconds = 0;
        for (int gate = 0; gate < GATES; gate++) {
            Result result = gate(machine.apply(random), speed, fresh, startSeconds);
            shares.merge(result.outcome(), 1.0 / GATES, Double::sum);
            seconds += result.seconds();
        }
        System.out.printf(
                Locale.ROOT,
                "new over old %.2f, %s: pass %.1f%%, regression %.1f%%, undecided %.1f%%, %.0f s%n",
                speed,
                fresh ? "commands that take " + startSeconds + " s" : "URLs",
                100 * shares.getOrDefault(Outcome.GOOD_ENOUGH, 0.0),
                100 * shares.getOrDefault(Outcome.WORSE, 0.0),
                100 * shares.getOrDefault(Outcome.UNDECIDED, 0.0),
                seconds / GATES);
        return shares;
    }

    private static Result gate(Machine machine, double speed, boolean fresh, double startSeconds) {

        List<Round> rounds = new ArrayList<>();
        int launch = 1;
        while (true) {
            machine.nextRound();
            rounds.add(new Round(
                    Round.id(launch, rounds.size()) + 1,
                    ROUND_SECONDS,
                    List.of(machine.turns(0, 5000, 0.2, FAILING), machine.turns(1, 5000 * speed, 0.2, FAILING))));
            // Late in a long gate, one more round changes little, so the simulation saves time by looking less often.
            if (rounds.size() % (1 + rounds.size() / 50) != 0) {
                continue;
            }
            MetricChange check = check(rounds, fresh);
            double seconds = OTHER_SECONDS + rounds.size() * ROUND_SECONDS + launch * startSeconds;
            VersusStep next = VersusStep.of(
                    List.of(check),
                    rounds,
                    fresh,
                    new VersusBudget(startSeconds, Units.seconds(VersusBudget.DEFAULT) - seconds));
            if (FailureCounts.rose(requests(rounds, 0), requests(rounds, 1), TOLERANCE)) {
                return new Result(Outcome.WORSE, seconds);
            } else if (next == VersusStep.DONE) {
                return new Result(check.outcome().passes() ? Outcome.GOOD_ENOUGH : check.outcome(), seconds);
            } else if (next == VersusStep.FRESH_START) {
                machine.startJvms();
                launch++;
            }
        }
    }

    private static MetricChange check(List<Round> rounds, boolean fresh) {
        List<Series> rates = Throughputs.of(Versus.CELLS, rounds, true);
        return MetricChange.between(
                        MetricChange.Figure.THROUGHPUT,
                        rates.get(0),
                        rates.get(1),
                        Jvms.BETWEEN_TWO,
                        fresh,
                        TOLERANCE,
                        MetricChange.Weight.DECISIVE)
                .orElseThrow();
    }

    private static RequestCounts requests(List<Round> rounds, int cell) {
        return rounds.stream()
                .map(round -> round.parts().get(cell))
                .map(part -> new RequestCounts(part.ok(), part.failed()))
                .reduce(new RequestCounts(0, 0), RequestCounts::plus);
    }
}
