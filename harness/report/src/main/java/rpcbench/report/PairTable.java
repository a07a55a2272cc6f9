package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Comparison;
import rpcbench.analysis.Ratio;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.Units;

/** The table of pairs of cells. Each ratio is that of the two figures that the table of cells prints. */
final class PairTable {
    private static final int MAX_ROWS = 300;

    private PairTable() {}

    static Table of(Analysis analysis) {
        Set<Integer> leaders = analysis.questions().stream()
                .map(question -> question.leader().index())
                .collect(Collectors.toSet());
        Function<Comparison, CellResult> a = pair -> analysis.cells().get(pair.a());
        Function<Comparison, CellResult> b = pair -> analysis.cells().get(pair.b());
        List<Comparison> shown = analysis.comparisons().stream()
                .map(pair -> a.apply(pair).total().throughput()
                                < b.apply(pair).total().throughput()
                        ? pair.inverse()
                        : pair)
                .sorted(Comparator.comparing(pair -> !leaders.contains(pair.a()) && !leaders.contains(pair.b())))
                .limit(MAX_ROWS)
                .toList();
        int all = analysis.comparisons().size();
        return Table.of(
                "Every pair",
                "Each ratio is A's figure divided by B's. A gap counts as proven if it holds with 95%% confidence and was measured as more than %s.%s"
                        .formatted(
                                Units.formatShare(analysis.run()
                                        .header()
                                        .plan()
                                        .decision()
                                        .within()),
                                all > shown.size() ? " The other pairs are in summary.json." : ""),
                shown,
                List.of(
                        text("A", pair -> a.apply(pair).label()),
                        text("B", pair -> b.apply(pair).label()),
                        number(
                                "throughput",
                                pair -> Text.ratio(
                                        a.apply(pair).total().throughput(),
                                        b.apply(pair).total().throughput())),
                        text("faster", pair -> winner(pair.throughput())),
                        number(
                                "p99",
                                pair -> pair.p99() == null ? "" : Text.ratio(p99(a.apply(pair)), p99(b.apply(pair)))),
                        text("lower p99", pair -> pair.p99() == null ? "" : winner(pair.p99())),
                        text(
                                "note",
                                pair -> Objects.requireNonNullElse(
                                        pair.throughput().note(), ""))));
    }

    private static double p99(CellResult cell) {
        return Text.rankedValue(cell, true);
    }

    private static String winner(Ratio ratio) {
        return ratio.outcome() == Verdict.Outcome.UNDECIDED
                ? "not proven"
                : ratio.winner().toUpperCase(Locale.ROOT);
    }
}
