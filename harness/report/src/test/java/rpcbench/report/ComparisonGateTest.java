package rpcbench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.Interval;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.RunComparison;

class ComparisonGateTest {
    @ParameterizedTest
    @CsvSource({"1.0, 1.03, passed, true", "0.82, 1.25, undecided, false", "0.5, 1.25, failed, false"})
    void onlyALossThatIsRuledOutHasPassed(double ratio, double width, String verdict, boolean passesStrictly) {
        Gate gate = gate(ratio, width, 1.02);

        assertThat(gate.markdown()).startsWith("**rpcbench compare: " + verdict + ".**");
        assertThat(gate.passes()).isEqualTo(!verdict.equals("failed"));
        assertThat(gate.failingUndecided().passes()).isEqualTo(passesStrictly);
    }

    @Test
    void anUndecidedCellIsSkippedInJunitUnlessItIsToFail() {
        Gate gate = gate(0.82, 1.25, 1.2);

        assertThat(gate.terminal()).contains("undecided");
        assertThat(gate.junit())
                .contains("skipped=\"1\"", "<skipped message=\"undecided: throughput changed by -18.0%");
        assertThat(gate.failingUndecided().junit()).contains("failures=\"1\"", "<failure message=\"undecided: ");
    }

    @ParameterizedTest
    @CsvSource({"0.82, false", "0.97, true"})
    void byDefaultAnUndecidedCellFailsIfItsMeasuredLossIsPastTheLimit(double ratio, boolean passes) {
        assertThat(ComparisonGate.of(runs(ratio, 1.25, 1.2), true).passes()).isEqualTo(passes);
    }

    @Test
    void moreSamplesAreAdvisedOnlyWhereTheyCanSettleIt() {
        assertThat(gate(0.82, 1.25, 1.2).headline()).contains("in one run").doesNotContain("forks");
        assertThat(gate(0.82, 1.25, 1.02).headline()).contains("More forks").doesNotContain("forks: 3");
    }

    @Test
    void runsWithNoCellInCommonHaveNotPassed() {
        Gate gate = ComparisonGate.of(
                new RunComparison(List.of(), List.of("a"), List.of("b"), List.of(), 0.05, "round"), true);

        assertThat(gate.markdown()).contains("failed").doesNotContain("passed");
        assertThat(gate.junit()).contains("failures=\"1\"");
    }

    private static Gate gate(double ratio, double width, double drift) {
        return ComparisonGate.of(runs(ratio, width, drift), false);
    }

    private static RunComparison runs(double ratio, double width, double drift) {
        MetricChange change = new MetricChange(
                MetricChange.Figure.THROUGHPUT,
                1000,
                1000 * ratio,
                new Interval(ratio / width, ratio * width),
                Math.log(drift),
                0.05,
                MetricChange.Weight.DECISIVE);
        return new RunComparison(
                List.of(new RunComparison.Pair("hsha", List.of(change), null)),
                List.of(),
                List.of(),
                List.of(),
                0.05,
                "fork");
    }
}
