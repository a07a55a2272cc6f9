package rpcbench.report.versus;

import static rpcbench.report.Table.text;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Comparison;
import rpcbench.analysis.Interval;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.Question;
import rpcbench.analysis.Ratio;
import rpcbench.analysis.decide.CountingError;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.analysis.versus.Versus;
import rpcbench.analysis.versus.VersusStep;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.model.RequestCounts;
import rpcbench.model.TrialRecord;
import rpcbench.model.versus.VersusGoal;
import rpcbench.report.ChangeText;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Headline;
import rpcbench.report.Reports;
import rpcbench.report.Section;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;
import rpcbench.report.Text;

/** Whether a new build is slower than the old one: as a gate, as JSON, and at the top of the run's report. */
public final class VersusReport implements GoalReport, StudyReport {
    private final Analysis analysis;
    private final Versus versus;

    /** The fields of {@code versus --json} are a promise to other programs: add to them, and change none. */
    private record Result(
            int format,
            @Nullable Double ratio,
            @Nullable Interval interval,
            String verdict,
            String summary,
            double maxRegression,
            int rounds,
            int launches,
            List<Figure> figures,
            boolean newFailures,
            Versus.Build old,
            @JsonProperty("new") Versus.Build next) {}

    private record Figure(
            String figure,
            String unit,
            double old,
            @JsonProperty("new") double next,
            double ratio,
            @Nullable Interval interval,
            @Nullable Double maxLoss,
            String verdict) {}

    /** The run must be one that {@code versus} made. */
    public VersusReport(Analysis cells) {
        versus = Versus.of(cells.run());
        // The gate is the run's only comparison, so that no other rule can contradict it.
        List<Comparison> comparisons = Stream.ofNullable(versus.throughput())
                .map(check -> new Comparison(
                                1,
                                0,
                                new Ratio(check.ratio(), check.interval(), versus.verdict(), null, null, null),
                                null)
                        .inverse())
                .toList();
        List<Question> questions = cells.questions().stream()
                .map(question -> new Question(question.label(), cells.cells(), question.byLatency(), null))
                .toList();
        analysis = new Analysis(cells.run(), cells.sampling(), cells.cells(), comparisons, questions);
    }

    @Override
    public boolean isComplete() {
        return VersusStep.of(analysis.run()) == VersusStep.DONE;
    }

    @Override
    public Analysis analysis() {
        return analysis;
    }

    @Override
    public String method() {
        return "raced with a budget of "
                + Units.formatTime(analysis.run().header().plan().budget());
    }

    @Override
    public List<StudyReport> studies() {
        return Stream.concat(Stream.of(this), StudyReport.ofCells(analysis).stream())
                .toList();
    }

    @Override
    public String terminal() {
        return GoalReport.super.terminal() + gate().terminal();
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(table()));
    }

    @Override
    public List<Headline> headlines() {
        return List.of(new Headline("Is the new build slower?", headline(), notes()));
    }

    @Override
    public boolean replacesRanking() {
        return true;
    }

    @Override
    public Gate gate() {
        List<Gate.Case> cases = new ArrayList<>();
        for (MetricChange check : versus.checks()) {
            Gate.Result result = switch (check.outcome()) {
                case BETTER, GOOD_ENOUGH -> Gate.Result.PASSED;
                case WORSE, DIFFERENT -> Gate.Result.FAILED;
                case UNDECIDED -> check.isOpen() ? Gate.Result.UNDECIDED : Gate.Result.SKIPPED;
            };
            cases.add(new Gate.Case(check.figure().words(), result, ChangeText.describe(check)));
        }
        boolean measured = versus.old().failure() == null
                && versus.next().failure() == null
                && !versus.checks().isEmpty();
        cases.add(new Gate.Case(
                "both builds were measured", measured ? Gate.Result.PASSED : Gate.Result.FAILED, headline()));
        cases.add(new Gate.Case(
                "no new failures", versus.hasNewFailures() ? Gate.Result.FAILED : Gate.Result.PASSED, failures()));
        Gate gate = new Gate("versus", headline(), table(), notes(), cases);
        return VersusGoal.of(analysis.run().header().plan()).failsOnUndecided() ? gate.failingUndecided() : gate;
    }

    @Override
    public String json() {
        MetricChange throughput = versus.throughput();
        return Json.pretty(new Result(
                Reports.JSON_FORMAT,
                throughput == null ? null : throughput.ratio(),
                throughput == null ? null : throughput.interval(),
                word(versus.verdict().outcome()),
                headline(),
                versus.tolerance(),
                versus.rounds().size(),
                versus.launches(),
                versus.checks().stream()
                        .map(check -> new Figure(
                                check.figure().name().toLowerCase(Locale.ROOT),
                                check.figure().unit(),
                                check.base(),
                                check.next(),
                                check.ratio(),
                                check.interval(),
                                check.interval() != null ? check.maxLoss() : null,
                                word(check.outcome())))
                        .toList(),
                versus.hasNewFailures(),
                versus.old(),
                versus.next()));
    }

    private String headline() {
        String limit = Units.formatShare(versus.tolerance());
        String oldFailure = versus.old().failure();
        String newFailure = versus.next().failure();
        if (oldFailure != null) {
            return "Nothing was compared, because the old build failed: " + TrialRecord.Failure.headline(oldFailure);
        } else if (newFailure != null) {
            return "REGRESSION: the new build failed: " + TrialRecord.Failure.headline(newFailure);
        } else if (versus.checks().isEmpty()) {
            return "Nothing was compared, because the run ended before both builds were measured.";
        }
        return switch (versus.verdict().outcome()) {
            case BETTER, GOOD_ENOUGH ->
                "No regression of over %s: %s."
                        .formatted(limit, describe(check -> check.outcome().passes()));
            case WORSE, DIFFERENT ->
                "REGRESSION: "
                        + Stream.of(
                                        versus.isSlower()
                                                ? describe(MetricChange::isRegression) + ", past the limit of " + limit
                                                : "",
                                        versus.hasNewFailures() ? failures() : "")
                                .filter(part -> !part.isEmpty())
                                .collect(Collectors.joining("; "))
                        + ".";
            case UNDECIDED ->
                "UNDECIDED: a regression of over %s is neither shown nor ruled out. %s"
                        .formatted(
                                limit,
                                versus.checks().stream()
                                        .filter(MetricChange::isOpen)
                                        .map(VersusReport::missed)
                                        .collect(Collectors.joining(" ")));
        };
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (versus.rounds().size() > 0) {
            notes.add(
                    "Measured in %s, on %s."
                            .formatted(
                                    Units.plural(versus.rounds().size(), "round"),
                                    versus.fresh()
                                            ? Units.plural(versus.launches(), "pair") + " of fresh processes"
                                            : "the two running services, with 2% allowed for how one process differs from the next"));
        }
        if (versus.verdict().outcome() == Outcome.UNDECIDED && !versus.checks().isEmpty()) {
            notes.add(howToDecide());
        }
        if (analysis.cells().get(0).settings().isOpenLoop()
                && versus.checks().stream().noneMatch(check -> check.figure() == MetricChange.Figure.CPU)) {
            notes.add("CPU for each call was not checked, because it could not be read for both builds.");
        }
        if (!versus.hasNewFailures() && versus.old().requests().failed() > 0) {
            notes.add("Not more than before, but " + failures() + ".");
        }
        for (CellResult build : analysis.cells()) {
            build.total().findings().stream()
                    .filter(finding -> finding.id().kind() == FindingId.Kind.DOUBT
                            || finding.id() == FindingId.GENERATOR_CPU
                            || (versus.isSlower()
                                    && build.index() == 1
                                    && finding.id().kind() == FindingId.Kind.LIMIT))
                    .forEach(finding -> notes.add("The %s build has %s: %s."
                            .formatted(build.index() == 0 ? "old" : "new", finding.id(), finding.evidence())));
        }
        return notes;
    }

    private String howToDecide() {
        if (versus.checks().stream()
                .anyMatch(check -> CountingError.of(analysis.run(), 0) + CountingError.of(analysis.run(), 1)
                        > versus.tolerance() / 2)) {
            return "To decide it, raise -d to several times the latency. The calls are too slow to count in these windows.";
        }
        return "To decide it, raise --budget or --max-regression"
                + (versus.fresh() ? "." : ", or give two commands, so that fresh processes can be tried.");
    }

    private Table table() {
        Table.Column<MetricChange> verdict = text(
                "verdict",
                check -> check.outcome() == Outcome.UNDECIDED && !check.isOpen()
                        ? "no regression shown"
                        : word(check.outcome()));
        return Table.of(
                "New against old",
                "Each end of an interval is a 95% bound.",
                versus.checks(),
                Stream.concat(ChangeText.<MetricChange>columns("old", check -> check), Stream.of(verdict))
                        .toList());
    }

    private String failures() {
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

    private String describe(Predicate<MetricChange> which) {
        return Text.allOf(
                versus.checks().stream().filter(which).map(ChangeText::describe).toList());
    }

    private static String missed(MetricChange check) {
        return check.interval() != null
                ? "A loss of up to %s could have been missed: %s."
                        .formatted(Text.atMost(check.maxLoss()), ChangeText.describe(check))
                : "There were too few rounds to judge " + check.figure().words() + ".";
    }

    private static String word(Outcome outcome) {
        return outcome.passes() ? "pass" : outcome == Outcome.WORSE ? "regression" : Words.of(outcome);
    }
}
