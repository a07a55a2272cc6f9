package rpcbench.report.versus;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.decide.CountingError;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.analysis.versus.Versus;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.model.RequestCounts;
import rpcbench.model.TrialRecord;
import rpcbench.model.versus.AnswerComparison;
import rpcbench.report.ChangeText;
import rpcbench.report.Text;

/** The gate's verdict in sentences. */
record VersusText(Analysis analysis, Versus versus) {
    static String word(Outcome outcome) {
        return outcome.passes() ? "pass" : outcome == Outcome.WORSE ? "regression" : Words.of(outcome);
    }

    String headline() {
        String limit = Units.formatShare(versus.tolerance());
        String oldFailure = versus.old().failure();
        String newFailure = versus.next().failure();
        if (oldFailure != null) {
            return "Nothing was compared, because the old build failed: " + TrialRecord.Failure.headline(oldFailure);
        } else if (versus.isDifferent()) {
            return "DIFFERENT: the new build gives other answers, so its speed was not measured: "
                    + Text.allOf(versus.differences().stream()
                            .map(AnswerComparison.Difference::describe)
                            .toList()) + ".";
        } else if (newFailure != null) {
            return "REGRESSION: the new build failed: " + TrialRecord.Failure.headline(newFailure);
        } else if (versus.checks().isEmpty()) {
            return "Nothing was compared, because the run ended before both builds were measured.";
        }
        return switch (versus.verdict().outcome()) {
            case BETTER, GOOD_ENOUGH ->
                "No regression of over %s: %s."
                        .formatted(
                                limit,
                                Text.allOf(versus.speed().checks().stream()
                                        .filter(check -> versus.outcomeOf(check).passes())
                                        .map(ChangeText::describe)
                                        .toList()));
            case WORSE, DIFFERENT -> "REGRESSION: " + String.join("; ", losses()) + ".";
            case UNDECIDED ->
                "UNDECIDED: a regression of over %s is neither shown nor ruled out%s".formatted(limit, whyUndecided());
        };
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (versus.isDifferent()) {
            return List.of(
                    "Replies can hold users' data, so only the terminal showed the values. If a change is meant, name its field with --ignore.");
        } else if (!versus.speed().rounds().isEmpty()) {
            notes.add(
                    "Measured in %s and %s s of sustained load, on %s."
                            .formatted(
                                    Units.plural(versus.speed().rounds().size(), "round"),
                                    Math.round(versus.sustained().seconds()),
                                    versus.fresh()
                                            ? Units.plural(versus.launches(), "pair") + " of fresh processes"
                                            : "the two running services, with 2% allowed for how one process differs from the next"));
        }
        Optional.ofNullable(versus.answers())
                .filter(answers -> !answers.provisional())
                .ifPresent(answers -> notes.add(
                        answers.requests() == 0
                                ? "The answers were not compared: they are echoes, which are all checked, or too few requests got one."
                                : "The answers to " + Units.plural(answers.requests(), "request") + " agree."));
        if (versus.speed().atLowerRate()) {
            notes.add("The load generator was the limit, so latency and CPU were compared at a rate that it can hold.");
        }
        if (versus.verdict().outcome() == Outcome.UNDECIDED && !versus.checks().isEmpty()) {
            notes.add(howToDecide());
        }
        if ((analysis.cells().get(0).settings().isOpenLoop() || versus.speed().atLowerRate())
                && versus.checks().stream().noneMatch(check -> check.figure() == MetricChange.Figure.CPU)) {
            notes.add("CPU for each call was not checked, because it could not be read for both builds.");
        }
        if (versus.sustained().seconds() > 0
                && (!versus.sustained().leaks() || versus.next().failure() != null)) {
            notes.add(memory().map(growth -> StringUtils.capitalize(growth) + ".")
                    .orElse("The growth of memory was not checked, because it could not be read for both builds."));
        }
        if (!versus.hasNewFailures()
                && versus.old().requests().failed() + versus.next().requests().failed() > 0) {
            notes.add("No rise in failures is shown, but " + failures() + ".");
        }
        analysis.cells().forEach(build -> notes.addAll(findings(build)));
        return notes;
    }

    Optional<String> memory() {
        return Optional.ofNullable(versus.sustained().memory()).map(growth -> growth.describe(Versus.NEW, Versus.OLD));
    }

    String failures() {
        RequestCounts before = versus.old().requests();
        RequestCounts after = versus.next().requests();
        String kinds =
                String.join(", ", analysis.cells().get(1).total().failures().keySet());
        return "%s of the new build's %s requests failed%s, against %s of the old build's %s"
                .formatted(
                        Units.count(after.failed()),
                        Units.count(after.total()),
                        kinds.isEmpty() ? "" : " (" + kinds + ")",
                        Units.count(before.failed()),
                        Units.count(before.total()));
    }

    private List<String> losses() {
        List<String> losses = new ArrayList<>(versus.checks().stream()
                .filter(check -> versus.outcomeOf(check) == Outcome.WORSE)
                .map(check ->
                        ChangeText.describe(check) + ", past the limit of " + Units.formatShare(check.tolerance()))
                .toList());
        memory().filter(growth -> versus.sustained().leaks()).ifPresent(losses::add);
        if (versus.hasNewFailures()) {
            losses.add(failures());
        }
        return losses;
    }

    private String whyUndecided() {
        List<String> doubts =
                versus.verdict().doubts().stream().map(Doubt::evidence).toList();
        return (doubts.isEmpty() ? "." : ", because " + String.join("; ", doubts) + ".")
                + versus.speed().checks().stream()
                        .filter(MetricChange::isOpen)
                        .map(VersusText::missed)
                        .collect(Collectors.joining());
    }

    private static String missed(MetricChange check) {
        return check.interval() == null
                ? " There were too few rounds to judge " + check.figure().words() + "."
                : " A loss of up to %s could have been missed: %s."
                        .formatted(Text.atMost(check.maxLoss()), ChangeText.describe(check));
    }

    private String howToDecide() {
        if (versus.verdict().has(Doubt.Kind.FAILED_REQUESTS)) {
            return "To decide it, send requests that the builds can answer, or lower the load.";
        } else if (versus.verdict().has(Doubt.Kind.NOT_WARM)) {
            return "To decide it, give the builds more cores, or a longer warm-up with --warmup.";
        } else if (CountingError.of(analysis.run(), 0) + CountingError.of(analysis.run(), 1) > versus.tolerance() / 2) {
            return "To decide it, raise -d to several times the latency. The calls are too slow to count in these windows.";
        }
        return "To decide it, raise --budget or --max-regression"
                + (versus.fresh() ? "." : ", or give two commands, so that fresh processes can be tried.");
    }

    private List<String> findings(CellResult build) {
        boolean explainsLoss = versus.isSlower() && build.index() == 1;
        return build.total().findings().stream()
                .filter(finding -> finding.id().kind() == FindingId.Kind.DOUBT
                        || (explainsLoss && finding.id().kind() == FindingId.Kind.LIMIT))
                .map(finding -> "The %s build has %s: %s."
                        .formatted(build.index() == 0 ? "old" : "new", finding.id(), finding.evidence()))
                .toList();
    }
}
