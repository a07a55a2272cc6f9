package rpcbench.analysis.decide;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.analysis.versus.Versus;
import rpcbench.analysis.versus.VersusStep;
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

    /** Each build's first windows come before any turn. */
    private static final double WINDOW_SECONDS = 15;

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

        assertThat(Stream.generate(() -> gate(new Machine(random, 2, 0.02).withPauses(2), 1, true))
                        .limit(40)
                        .filter(result -> result.verdict().outcome() == Outcome.WORSE))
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
        List<Series> rates = Throughputs.of(Versus.CELLS, rounds, true);

        assertThat(Versus.check(
                                MetricChange.Figure.THROUGHPUT,
                                rates::get,
                                false,
                                TOLERANCE,
                                MetricChange.Weight.DECISIVE)
                        .orElseThrow()
                        .outcome())
                .isEqualTo(Outcome.UNDECIDED);
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aLossRightAtTheLimitGetsEitherVerdictAtMostOnceInTwenty(boolean fresh) {
        Map<Outcome, Double> shares = gates(1 - TOLERANCE, fresh);
        assertThat(shares.getOrDefault(Outcome.GOOD_ENOUGH, 0.0)).isLessThanOrEqualTo(0.05);
        assertThat(shares.getOrDefault(Outcome.WORSE, 0.0)).isLessThanOrEqualTo(0.05);
    }

    private static Map<Outcome, Double> gates(double speed, boolean fresh) {
        Random random = new Random(20_261_227);
        Map<Outcome, Double> shares = new EnumMap<>(Outcome.class);
        double seconds = 0;
        for (int gate = 0; gate < GATES; gate++) {
            Versus result = gate(new Machine(random, 2, 0.02), speed, fresh);
            shares.merge(result.verdict().outcome(), 1.0 / GATES, Double::sum);
            seconds += WINDOW_SECONDS + result.rounds().size() * ROUND_SECONDS + result.launches() * START_SECONDS;
        }
        System.out.printf(
                Locale.ROOT,
                "new over old %.2f, %s: pass %.1f%%, regression %.1f%%, undecided %.1f%%, %.0f s%n",
                speed,
                fresh ? "commands" : "URLs",
                100 * shares.getOrDefault(Outcome.GOOD_ENOUGH, 0.0),
                100 * shares.getOrDefault(Outcome.WORSE, 0.0),
                100 * shares.getOrDefault(Outcome.UNDECIDED, 0.0),
                seconds / GATES);
        return shares;
    }

    private static Versus gate(Machine machine, double speed, boolean fresh) {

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
            List<Series> rates = Throughputs.of(Versus.CELLS, rounds, true);
            MetricChange check = Versus.check(
                            MetricChange.Figure.THROUGHPUT, rates::get, fresh, TOLERANCE, MetricChange.Weight.DECISIVE)
                    .orElseThrow();
            Versus versus =
                    new Versus(TOLERANCE, check, List.of(check), build(rounds, 0), build(rounds, 1), rounds, fresh);
            VersusStep next = VersusStep.of(
                    versus,
                    START_SECONDS,
                    480 - WINDOW_SECONDS - rounds.size() * ROUND_SECONDS - (launch - 1) * START_SECONDS);
            if (next == VersusStep.DONE) {
                return versus;
            } else if (next == VersusStep.FRESH_START) {
                machine.startJvms();
                launch++;
            }
        }
    }

    private static Versus.Build build(List<Round> rounds, int cell) {
        return new Versus.Build(
                rounds.stream()
                        .map(round -> round.parts().get(cell))
                        .map(part -> new RequestCounts(part.ok(), part.failed()))
                        .reduce(new RequestCounts(0, 0), RequestCounts::plus),
                null);
    }
}
