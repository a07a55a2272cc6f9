package rpcbench.analysis;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import rpcbench.analysis.findings.FindingId;
import rpcbench.model.RequestCounts;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** Compares cells that differ in one setting, and all the cells that carry the same load. */
final class Comparisons {
    private final List<CellResult> cells;
    private final Sampling sampling;
    private final List<Map<Sampling.Pairing, Figures>> samples;

    private record Figures(double throughput, double p99) {}

    private Comparisons(List<CellResult> cells, Sampling sampling) {
        this.cells = cells;
        this.sampling = sampling;
        samples = cells.stream().map(this::figures).toList();
    }

    static List<Comparison> among(List<CellResult> cells, Sampling sampling) {
        List<CellResult> measured =
                cells.stream().filter(CellResult::isMeasured).toList();
        List<Settings> loads =
                cells.stream().map(cell -> Question.loadOf(cell.settings())).toList();
        List<int[]> pairs = measured.stream()
                .flatMap(a -> measured.stream()
                        .filter(b -> a.index() < b.index())
                        .filter(b -> loads.get(a.index()).equals(loads.get(b.index()))
                                || differences(a.settings(), b.settings()) == 1)
                        .map(b -> new int[] {a.index(), b.index()}))
                .toList();
        Comparisons comparisons = new Comparisons(cells, sampling);
        return pairs.stream()
                .map(pair -> comparisons.compare(pair[0], pair[1], pairs.size()))
                .toList();
    }

    /** A key that only one of them has follows from another difference, and is not one of its own. */
    private static long differences(Settings a, Settings b) {
        return a.keys().stream()
                .filter(key -> b.has(key) && !a.text(key).equals(b.text(key)))
                .count();
    }

    private Comparison compare(int a, int b, int comparisons) {
        if (!cells.get(a).evidence().traffic().stated().isEmpty()) {
            double ratio =
                    cells.get(a).total().throughput() / cells.get(b).total().throughput();
            return new Comparison(
                    a,
                    b,
                    new Ratio(
                            ratio > 0 && Double.isFinite(ratio) ? ratio : null,
                            null,
                            Verdict.UNDECIDED,
                            null,
                            null,
                            "one imported result of each gives no interval"),
                    null);
        }
        boolean sameDriver = cells.get(a).settings().get(Keys.DRIVER)
                == cells.get(b).settings().get(Keys.DRIVER);
        return new Comparison(
                a,
                b,
                ratio(a, b, Figures::throughput, comparisons, Verdict.A),
                sameDriver ? ratio(a, b, Figures::p99, comparisons, Verdict.B) : null);
    }

    private Ratio ratio(int a, int b, ToDoubleFunction<Figures> figure, int comparisons, Verdict higher) {
        Map<Sampling.Pairing, Figures> others = samples.get(b);
        double[] logs = samples.get(a).entrySet().stream()
                .filter(sample -> others.containsKey(sample.getKey()))
                .mapToDouble(sample -> Math.log(figure.applyAsDouble(sample.getValue())
                        / figure.applyAsDouble(requireNonNull(others.get(sample.getKey())))))
                .toArray();
        if (logs.length == 0) {
            return new Ratio(
                    null,
                    null,
                    Verdict.UNDECIDED,
                    null,
                    null,
                    "they never ran in the same round; with 3 forks, batches can be compared");
        }
        if (!Arrays.stream(logs).allMatch(Double::isFinite)) {
            return new Ratio(
                    null, null, Verdict.UNDECIDED, null, null, "in some " + sampling.unit() + "s no request succeeded");
        }
        Ratio ratio = Ratio.of(logs, comparisons, sampling, higher);
        return switch (ratio.verdict()) {
            case A -> guarded(ratio, cells.get(a), cells.get(b));
            case B -> guarded(ratio, cells.get(b), cells.get(a));
            case UNDECIDED -> ratio;
        };
    }

    /** Dropping requests is an easy way to be fast, so a winner may not fail more than the loser. */
    private static Ratio guarded(Ratio ratio, CellResult winner, CellResult loser) {
        if (winner.isClean()) {
            return ratio;
        }
        RequestCounts requests = winner.total().requests();
        boolean sound = winner.status() != CellResult.Status.FAILED && !winner.has(FindingId.COUNT_MISMATCH);
        if (!sound) {
            return ratio.with(Verdict.UNDECIDED, winner.label() + " is ahead, but has a failed or miscounted trial");
        }
        String failed = "%s is ahead, but %s of its %s requests failed"
                .formatted(winner.label(), Units.count(requests.failed()), Units.count(requests.total()));
        return ratio.with(
                requests.failedShare() < loser.total().requests().failedShare() ? ratio.verdict() : Verdict.UNDECIDED,
                failed);
    }

    private Map<Sampling.Pairing, Figures> figures(CellResult cell) {
        Map<Sampling.Pairing, Figures> figures = new LinkedHashMap<>();
        sampling.samples(cell.evidence().trials())
                .forEach((pairing, traffic) -> figures.put(
                        pairing,
                        new Figures(traffic.throughput(), traffic.latency().getValueAtPercentile(99))));
        return figures;
    }
}
