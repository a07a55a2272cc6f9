package rpcbench.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import rpcbench.analysis.decide.Metric;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Ranking;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.decide.ThreadBound;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.model.RequestCounts;
import rpcbench.model.plan.CellLabels;

/** Compares the rivals of each question, and cells that differ in one setting, by the rule that picks the winners. */
final class Comparisons {
    private final List<CellResult> cells;
    private final RunDoubts doubts;
    private final Sampling sampling;
    private final Map<Integer, QuestionData> questions = new HashMap<>();
    private final Map<Integer, Series> tails = new HashMap<>();

    /** For each question, its cells ranked by the metric that does not decide it. */
    private final Map<QuestionData, Ranking> secondRankings = new HashMap<>();

    private Comparisons(List<CellResult> cells, List<QuestionData> all, RunDoubts doubts, Sampling sampling) {
        this.cells = cells;
        this.doubts = doubts;
        this.sampling = sampling;
        all.forEach(question -> question.rivals().cells().forEach(cell -> questions.put(cell, question)));
    }

    static List<Comparison> among(
            List<CellResult> cells, List<QuestionData> questions, RunDoubts doubts, Sampling sampling) {
        Comparisons comparisons = new Comparisons(cells, questions, doubts, sampling);
        List<CellResult> measured = cells.stream()
                .filter(cell -> cell.isMeasured() || cell.turns() != null)
                .toList();
        List<Comparison> pairs = new ArrayList<>();
        for (CellResult a : measured) {
            for (CellResult b : measured) {
                if (a.index() < b.index()
                        && (comparisons.areRivals(a.index(), b.index())
                                || CellLabels.differences(a.settings(), b.settings())
                                                .size()
                                        == 1)) {
                    pairs.add(comparisons.compare(a, b));
                }
            }
        }
        return List.copyOf(pairs);
    }

    static String whyNotAWinner(CellResult cell) {
        RequestCounts requests = cell.allRequests();
        return cell.label() + " is ahead, but "
                + (isSound(cell)
                        ? "%s of its %s requests failed"
                                .formatted(Units.count(requests.failed()), Units.count(requests.total()))
                        : "has a failed or miscounted trial");
    }

    private Comparison compare(CellResult a, CellResult b) {
        if (!a.evidence().traffic().stated().isEmpty()) {
            double ratio = a.total().throughput() / b.total().throughput();
            return new Comparison(
                    a.index(),
                    b.index(),
                    Ratio.withoutInterval(
                            ratio > 0 && Double.isFinite(ratio) ? ratio : null,
                            "one imported result of each gives no interval"),
                    null);
        }
        boolean sameDriver = a.settings().get(Keys.DRIVER) == b.settings().get(Keys.DRIVER);
        return new Comparison(
                a.index(), b.index(), ratio(a, b, Metric.THROUGHPUT), sameDriver ? ratio(a, b, Metric.P99) : null);
    }

    private Ratio ratio(CellResult a, CellResult b, Metric metric) {
        IntFunction<Series> series =
                cell -> metric == Metric.P99 ? tail(cell) : question(cell).throughput(cell);
        Series first = series.apply(a.index());
        Series second = series.apply(b.index());
        if (first.figure() == 0 || second.figure() == 0) {
            CellResult empty = first.figure() == 0 ? a : b;
            return Ratio.withoutInterval(
                    null, empty.label() + (empty.isMeasured() ? " had no good reply" : " has had no whole window"));
        }
        QuestionData question = question(a.index());
        Ranking.Rule rule = question.ranking().rule();
        Ranking.Rule other = new Ranking.Rule(metric, rule.within(), rule.race(), false, rule.jvms());
        Ranking ranking;
        if (!areRivals(a.index(), b.index())) {
            ranking = new Ranking(other, List.of(first, second));
        } else if (metric == rule.metric()) {
            ranking = question.ranking();
        } else {
            ranking = secondRankings.computeIfAbsent(
                    question,
                    key -> new Ranking(
                            other,
                            key.rivals().cells().stream().map(series::apply).toList()));
        }
        Ratio ratio = byThreadBound(a, b, metric).orElseGet(() -> Ratio.of(ranking, first, second, sampling.byFork()));
        return switch (ratio.outcome()) {
            case BETTER -> guarded(ratio, a, b);
            case WORSE -> guarded(ratio, b, a);
            default -> ratio;
        };
    }

    /** Present if one of two rivals is behind the other by its settings alone. */
    private Optional<Ratio> byThreadBound(CellResult a, CellResult b, Metric metric) {
        return Stream.of(a, b)
                .filter(slow -> metric == Metric.THROUGHPUT
                        && areRivals(a.index(), b.index())
                        && question(slow.index()).isThreadBound(slow.index()))
                .filter(slow -> Math.max(a.total().throughput(), b.total().throughput())
                        > 2 * ThreadBound.mostCalls(slow.settings()))
                .findFirst()
                .map(slow -> new Ratio(
                        a.total().throughput() / b.total().throughput(),
                        null,
                        Verdict.of(slow.index() == a.index() ? Verdict.Outcome.WORSE : Verdict.Outcome.BETTER),
                        null,
                        null,
                        "the threads of %s allow at most %s calls/s"
                                .formatted(slow.label(), Units.figure(ThreadBound.mostCalls(slow.settings())))));
    }

    /** No doubt may bind the win. And dropping requests is an easy way to be fast, so a winner may not fail more than the loser. */
    private Ratio guarded(Ratio ratio, CellResult winner, CellResult loser) {
        List<Doubt> binding = Verdict.of(Verdict.Outcome.BETTER, doubts.between(winner.index(), loser.index()))
                .doubts();
        if (!binding.isEmpty()) {
            return ratio.withheld(binding);
        } else if (winner.isClean()) {
            return ratio;
        }
        boolean failsLess =
                winner.allRequests().failedShare() < loser.allRequests().failedShare();
        boolean canBeChosen = areRivals(winner.index(), loser.index())
                && question(winner.index()).isEligible(winner.index());
        Doubt doubt = new Doubt(Doubt.Kind.FAILED_REQUESTS, Doubt.Bias.EITHER_WAY, whyNotAWinner(winner));
        return ratio.with(isSound(winner) && (failsLess || canBeChosen) ? List.of() : List.of(doubt), doubt.evidence());
    }

    private static boolean isSound(CellResult cell) {
        return cell.status() != CellResult.Status.FAILED && !cell.has(FindingId.COUNT_MISMATCH);
    }

    private Series tail(int cell) {
        return tails.computeIfAbsent(
                cell,
                key -> question(cell).rivals().byLatency()
                        ? question(cell).figure(cell)
                        : Series.ofPercentile(cell, cells.get(cell).evidence().trials(), 99));
    }

    private boolean areRivals(int a, int b) {
        return question(a).equals(question(b));
    }

    private QuestionData question(int cell) {
        return requireNonNull(questions.get(cell));
    }
}
