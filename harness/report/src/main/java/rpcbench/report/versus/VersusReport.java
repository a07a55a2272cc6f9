package rpcbench.report.versus;

import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.Comparison;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.Question;
import rpcbench.analysis.Ratio;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.analysis.versus.Versus;
import rpcbench.analysis.versus.VersusBudget;
import rpcbench.analysis.versus.VersusStep;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.model.versus.VersusGoal;
import rpcbench.report.ChangeText;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;
import rpcbench.report.TerminalFormat;

/** Whether a new build is slower than the old one: as a gate, as JSON, and at the top of the run's report. */
public final class VersusReport implements GoalReport, StudyReport {
    private final Analysis analysis;
    private final Versus versus;

    private final VersusText text;
    private final CausesReport causes;

    /** The run must be one that {@code versus} made. */
    public VersusReport(Analysis cells) {
        versus = Versus.of(cells.run());
        // The gate is the run's only comparison, so that no other rule can contradict it.
        List<Comparison> comparisons = Stream.ofNullable(versus.speed().throughput())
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
        text = new VersusText(analysis, versus);
        causes = CausesReport.of(cells.run(), versus);
    }

    @Override
    public boolean isComplete() {
        return VersusStep.of(analysis.run(), versus) == VersusStep.DONE;
    }

    @Override
    public Analysis analysis() {
        return analysis;
    }

    @Override
    public String method() {
        return "compared for at most "
                + Units.formatTime(Objects.requireNonNullElse(
                        analysis.run().header().plan().decision().budget(), VersusBudget.DEFAULT));
    }

    @Override
    public List<StudyReport> studies() {
        return Stream.concat(Stream.of(this), StudyReport.ofCells(analysis).stream())
                .toList();
    }

    @Override
    public String terminal() {
        return GoalReport.super.terminal() + "\n"
                + TerminalFormat.join(Stream.of(TerminalFormat.wrap(text.headline(), "")));
    }

    @Override
    public List<Section> sections() {
        return Stream.concat(Stream.of(Section.of(table())), causes.sections().stream())
                .toList();
    }

    @Override
    public List<Headline> headlines() {
        return List.of(new Headline("Is the new build slower?", text.headline(), notes()));
    }

    @Override
    public boolean replacesRanking() {
        return true;
    }

    @Override
    public Gate gate() {
        List<Gate.Case> cases = new ArrayList<>();
        for (MetricChange check : versus.checks()) {
            Outcome outcome = versus.outcomeOf(check);
            Gate.Result result =
                    outcome == Outcome.UNDECIDED && !check.isOpen() ? Gate.Result.SKIPPED : result(outcome);
            cases.add(new Gate.Case(check.figure().words(), result, ChangeText.describe(check)));
        }
        versus.verdict()
                .doubts()
                .forEach(doubt ->
                        cases.add(new Gate.Case("no doubt: " + doubt.kind(), Gate.Result.UNDECIDED, doubt.evidence())));
        boolean measured = versus.old().failure() == null
                && versus.next().failure() == null
                && !versus.checks().isEmpty();
        cases.add(passedIf(!versus.isDifferent(), "the same answers", text.headline()));
        if (!versus.isDifferent()) {
            cases.add(passedIf(measured, "both builds were measured", text.headline()));
            cases.add(passedIf(!versus.hasNewFailures(), "no new failures", text.failures()));
            text.memory()
                    .ifPresent(growth -> cases.add(passedIf(!versus.sustained().leaks(), "no leak of memory", growth)));
        }
        boolean undecided = versus.verdict().outcome() == Outcome.UNDECIDED;
        if (undecided && cases.stream().noneMatch(each -> each.result() == Gate.Result.UNDECIDED)) {
            cases.add(new Gate.Case("a regression is ruled out", Gate.Result.UNDECIDED, text.headline()));
        }
        Gate gate = new Gate("versus", text.headline(), table(), notes(), cases);
        return undecided && VersusGoal.of(analysis.run().header().plan()).failsOnUndecided()
                ? gate.failingUndecided()
                : gate;
    }

    /** Builds with different answers get no load, which is no further failure. */
    @Override
    public Gate verdict() {
        return versus.isDifferent() ? gate() : GoalReport.super.verdict();
    }

    @Override
    public String json() {
        return Json.pretty(VersusJson.of(versus, text.headline(), causes.causes()));
    }

    private List<String> notes() {
        return Stream.concat(causes.notes().stream(), text.notes().stream()).toList();
    }

    private Table table() {
        Table.Column<MetricChange> verdict = Table.text(
                "verdict",
                check -> versus.outcomeOf(check) == Outcome.UNDECIDED && !check.isOpen() && !check.isPastTolerance()
                        ? "no regression shown"
                        : VersusText.word(versus.outcomeOf(check)));
        return Table.of(
                "New against old",
                "Each end of an interval is a 95% bound.",
                versus.checks(),
                Stream.concat(ChangeText.<MetricChange>columns("old", check -> check), Stream.of(verdict))
                        .toList());
    }

    private static Gate.Result result(Outcome outcome) {
        return outcome.passes()
                ? Gate.Result.PASSED
                : outcome == Outcome.UNDECIDED ? Gate.Result.UNDECIDED : Gate.Result.FAILED;
    }

    private static Gate.Case passedIf(boolean holds, String name, String reason) {
        return new Gate.Case(name, holds ? Gate.Result.PASSED : Gate.Result.FAILED, reason);
    }
}
