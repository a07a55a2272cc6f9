package rpcbench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.Question;
import rpcbench.analysis.Ratio;
import rpcbench.analysis.Verdict;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.model.plan.CellLabels;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** The result of a run in a few sentences. */
final class Answer {
    private static final int MAX_LOADS = 4;

    private final Analysis analysis;

    private Answer(Analysis analysis) {
        this.analysis = analysis;
    }

    /** What a search or the studies found, one paragraph for each of the first few loads, then the reasons for care. */
    static List<String> of(Analysis analysis, Optional<List<String>> capacity, List<String> studies) {
        Answer answer = new Answer(analysis);
        boolean failOnPurpose = !studies.isEmpty()
                && analysis.cells().stream()
                        .allMatch(cell -> cell.settings().get(Keys.OUTAGE) == Choices.Outage.RESTART);
        return Stream.of(
                        capacity.orElse(List.of()),
                        studies,
                        capacity.isPresent() || failOnPurpose ? List.<String>of() : answer.contests(),
                        List.of(answer.cautions()))
                .flatMap(List::stream)
                .filter(text -> !text.isEmpty())
                .toList();
    }

    private List<String> contests() {
        List<Question> contested = analysis.contests().stream()
                .filter(contest -> contest.finalists().size() > 1
                        && !analysis.run().header().isImported())
                .toList();
        List<String> paragraphs = new ArrayList<>(
                contested.stream().limit(MAX_LOADS).map(this::contest).toList());
        if (contested.size() > MAX_LOADS) {
            paragraphs.add("The tables rank " + Text.plural(contested.size() - MAX_LOADS, "more load") + ".");
        } else if (contested.isEmpty()) {
            paragraphs.add(highest());
        }
        return paragraphs;
    }

    private String contest(Question contest) {
        CellResult leader = contest.leader();
        String where = contest.label().isEmpty() ? "" : "At " + contest.label() + ": ";
        if (!leader.isClean()) {
            return where + "every setup had failures, so none wins. The fastest, " + name(leader) + ", "
                    + result(leader) + ".";
        }
        List<CellResult> rivals =
                contest.finalists().stream().skip(1).filter(CellResult::isClean).toList();
        List<CellResult> close = rivals.stream()
                .filter(rival -> ratio(contest, rival).verdict() != Verdict.A)
                .toList();
        String lead = figure(contest, leader);
        String sentence;
        if (rivals.isEmpty()) {
            sentence = "only " + name(leader) + " ran without failures, with " + lead + ".";
        } else if (close.isEmpty()) {
            sentence = name(leader) + " wins with " + lead + ", " + against(contest, rivals.get(0)) + ".";
        } else {
            String others = close.size() == 1 ? "" : " or " + Text.plural(close.size() - 1, "other");

            sentence = "no clear winner; " + name(leader) + " leads with " + lead + ", but cannot be told from "
                    + name(close.get(0)) + others + " ("
                    + ratio(contest, close.get(0)).note() + ").";
        }
        String opening = where.isEmpty() && sentence.matches("(no clear|only) .*")
                ? Character.toUpperCase(sentence.charAt(0)) + sentence.substring(1)
                : sentence;
        return where + opening + bestStock(contest) + " " + limit(leader);
    }

    private String bestStock(Question contest) {
        if (contest.leader().settings().get(Keys.SERVER).isStock()) {
            return "";
        }
        return contest.ranked().stream()
                .filter(cell ->
                        cell.isClean() && cell.settings().get(Keys.SERVER).isStock())
                .findFirst()
                .map(cell -> " The best stock model is " + name(cell) + ", with " + figure(contest, cell) + ".")
                .orElse("");
    }

    /** The one that the contest is ranked by. */
    private static String figure(Question contest, CellResult cell) {
        return contest.byLatency() ? "a p99 of " + Text.latency(cell.total(), Percentiles::p99) + " ms" : rate(cell);
    }

    private String highest() {
        return analysis.cells().stream()
                .filter(CellResult::isMeasured)
                .max(Comparator.comparing(CellResult::isClean)
                        .thenComparingDouble(cell -> cell.total().throughput()))
                .map(cell -> (analysis.cells().size() == 1
                                ? ""
                                : (analysis.run().header().isImported()
                                                ? "Single results name no winner."
                                                : "The cells carry different loads.")
                                        + " The highest throughput: ")
                        + cell.label() + " " + result(cell) + "."
                        + (analysis.run().header().isImported() ? "" : " " + limit(cell)))
                .orElse("No trial has finished, so there is no result.");
    }

    private String cautions() {
        Map<String, Predicate<CellResult>> reasons = new LinkedHashMap<>();
        reasons.put("failed", cell -> cell.status() == CellResult.Status.FAILED);
        reasons.put("incomplete", cell -> cell.status() == CellResult.Status.INCOMPLETE);
        reasons.put(
                "with failed requests",
                cell -> cell.status() != CellResult.Status.FAILED
                        && cell.total().requests().failed() > 0);
        Arrays.stream(FindingId.values())
                .filter(id -> id.kind() == FindingId.Kind.DOUBT)
                .forEach(id -> reasons.put("marked " + id, cell -> cell.has(id)));
        String counts = reasons.entrySet().stream()
                .map(reason -> Map.entry(
                        reason.getKey(),
                        analysis.cells().stream().filter(reason.getValue()).count()))
                .filter(reason -> reason.getValue() > 0)
                .map(reason -> reason.getValue() + " " + reason.getKey())
                .collect(Collectors.joining(", "));
        return counts.isEmpty()
                ? ""
                : "Take care: of " + Text.plural(analysis.cells().size(), "cell") + ", " + counts + ".";
    }

    private String against(Question contest, CellResult rival) {
        Ratio ratio = ratio(contest, rival);
        return Text.times(ratio.ratio()) + " that of the next best, " + name(rival) + " ("
                + Text.interval(ratio.interval()) + ")";
    }

    private Ratio ratio(Question contest, CellResult rival) {
        return contest.rankingRatio(analysis.between(contest.leader(), rival));
    }

    /** Without the load, which the paragraph has already named. */
    private String name(CellResult cell) {
        CellLabels labels = new CellLabels(analysis.run().header().plan().cells());
        Settings load = Question.loadOf(cell.settings());
        return labels.of(cell.settings().only(key -> !load.has(key)));
    }

    private static String result(CellResult cell) {
        long failed = cell.total().requests().failed();
        String p99 = Text.latency(cell.total(), Percentiles::p99);
        return "carried " + rate(cell) + (p99.isEmpty() ? "" : " at a p99 of " + p99 + " ms")
                + (failed == 0 ? "" : ", with " + Text.plural(failed, "failed request"));
    }

    private static String rate(CellResult cell) {
        return Units.figure(cell.total().throughput()) + " calls/s";
    }

    private static String limit(CellResult cell) {
        List<Finding> limits = cell.findings(FindingId.Kind.LIMIT);
        return limits.isEmpty() ? "No limit was found." : "Limited by: " + Text.ids(limits) + ".";
    }
}
