package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.FailureKind;
import rpcbench.model.Latencies;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.process.control.Sample;

class RunComparisonTest {
    private static final List<Map<String, ?>> ONE = List.of(Map.of("server", "hsha"));

    @Test
    void driftBetweenRunsIsNoRegressionAndTwiceTheWorkIs() {
        Random random = new Random(7);
        Function<Double, Long> regressions = factor -> IntStream.range(0, 50)
                .filter(pair -> {
                    RunComparison runs = RunComparison.of(
                            run(ONE, 10_000 * Math.exp(0.06 * random.nextGaussian()), 0, random),
                            run(ONE, factor * 10_000 * Math.exp(0.06 * random.nextGaussian()), 0, random),
                            0.05);
                    return !runs.pairs().get(0).regressions().isEmpty();
                })
                .count();

        assertThat(regressions.apply(1.0)).isLessThanOrEqualTo(1);
        assertThat(regressions.apply(0.55)).isGreaterThanOrEqualTo(49);
    }

    @ParameterizedTest
    @CsvSource({"hsha, 50, ''", "hsha, 80, handler CPU", "dubbo, 40, ''"})
    void workThatDoublesFailsEvenWhereThroughputCouldBeDrift(String server, long micros, String regression) {
        RunComparison runs = RunComparison.of(timed("hsha", 10_000, 40), timed(server, 8_200, micros), 0.05);

        assertThat(runs.pairs().get(0).regressions().stream()
                        .map(change -> change.figure().words())
                        .collect(Collectors.joining()))
                .isEqualTo(regression);
    }

    private static Analysis timed(String server, long rate, long handlerMicros) {
        return Runs.analyse(
                Runs.plan(1, 4, List.of(Map.of("server", server))),
                IntStream.rangeClosed(1, 4)
                        .mapToObj(round -> {
                            List<Sample> window = LongStream.of(0, 1)
                                    .mapToObj(second -> new Sample(
                                            second * 1_000_000_000,
                                            new Sample.Jvm(0, 0, 0, 0, 0, 0, 0, 1, 10, 1024, 2, Map.of(), null, null),
                                            new Sample.Calls(
                                                    second * rate,
                                                    0,
                                                    0,
                                                    0,
                                                    0,
                                                    0,
                                                    0,
                                                    Map.of(),
                                                    Map.of(),
                                                    new Sample.Work(
                                                            second * 100,
                                                            second * 100 * (handlerMicros * 1000 + 500L * round)),
                                                    null)))
                                    .toList();
                            return new TrialRecord(
                                    0,
                                    1,
                                    round,
                                    1,
                                    0,
                                    null,
                                    List.of(Runs.result(rate + round)),
                                    List.of(),
                                    List.of(new ProcessRecord(
                                            "provider", Role.PROVIDER, "local", window, 0, rate + round, Map.of(), 0)),
                                    List.of());
                        })
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"none", "http://127.0.0.1:1/"})
    void forksDoNotTurnDriftBetweenRunsIntoARegression(String target) {
        Function<Long, Analysis> forked = rate -> Runs.analyse(
                Runs.plan(3, 1, List.of(Map.of("target", target))),
                IntStream.rangeClosed(1, 3)
                        .mapToObj(fork -> Runs.trial(0, fork, 1, Runs.result(rate + fork)))
                        .toList());

        RunComparison runs = RunComparison.of(forked.apply(10_000L), forked.apply(8_800L), 0.05);

        assertThat(runs.pairs().get(0).regressions()).isEmpty();
        assertThat(runs.pairs().get(0).undecided()).singleElement().matches(MetricChange::isBeyondRounds);
    }

    @Test
    void cellsAreMatchedBySettingsAndTheRestAreListed() {
        Random random = new Random(7);
        RunComparison runs = RunComparison.of(
                run(List.of(Map.of("server", "hsha"), Map.of("server", "dubbo")), 1000, 0, random),
                run(List.of(Map.of("server", "netty"), Map.of("server", "hsha")), 1000, 0, random),
                0.05);

        assertThat(runs.pairs()).extracting(RunComparison.Pair::label).containsExactly("hsha");
        assertThat(List.of(runs.onlyInBase(), runs.onlyInNew())).containsExactly(List.of("dubbo"), List.of("netty"));
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, false",
        "0, 1, false",
        "0, 4, true",
        "2000, 20000, true",
        "10, 11, false",
        "10, 40, true",
        "10, 0, false"
    })
    void failuresAreNewWhenTheyAppearOrClearlyGrow(long before, long after, boolean flagged) {
        Random random = new Random(7);

        assertThat(RunComparison.of(run(ONE, 1000, before, random), run(ONE, 1000, after, random), 0.05)
                                .pairs()
                                .get(0)
                                .newFailures()
                        != null)
                .isEqualTo(flagged);
    }

    private static Analysis run(List<Map<String, ?>> cells, double rate, long failed, Random random) {
        Latencies latency = Runs.latencies(Map.of(1, 100));
        return Runs.analyse(
                Runs.plan(1, 4, cells),
                IntStream.range(0, 4 * cells.size())
                        .mapToObj(trial -> Runs.trial(
                                trial / 4,
                                1,
                                1 + trial % 4,
                                Runs.result(
                                        1,
                                        Math.round(rate * Math.exp(0.04 * random.nextGaussian())),
                                        failed == 0 ? Map.of() : Map.of(FailureKind.RESET, failed),
                                        latency)))
                        .toList());
    }
}
