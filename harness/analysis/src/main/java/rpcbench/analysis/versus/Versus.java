package rpcbench.analysis.versus;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.SustainedLoad;
import rpcbench.analysis.decide.FailureCounts;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Round;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.decide.Throughputs;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.model.RequestCounts;
import rpcbench.model.Run;
import rpcbench.model.plan.Plan;
import rpcbench.model.versus.AnswerComparison;
import rpcbench.model.versus.VersusGoal;

/**
 * What a run of two builds says about the new one. The old build is the first cell.
 *
 * @param answers absent until they have been compared
 * @param fresh whether rpcbench starts the builds, and so can start them again
 */
public record Versus(
        double tolerance,
        @Nullable AnswerComparison answers,
        SpeedChecks speed,
        SustainedLoad sustained,
        Build old,
        Build next,
        boolean fresh) {
    public static final List<Integer> CELLS = List.of(0, 1);
    public static final String OLD = "the old build";
    public static final String NEW = "the new build";

    /**
     * How one build's requests went.
     *
     * @param failure why it could not be measured: it exited, never listened, or gave no good reply in any window
     */
    public record Build(RequestCounts requests, @Nullable String failure) {}

    public static Versus of(Run run) {
        Plan plan = run.header().plan();
        double tolerance = VersusGoal.of(plan).maxRegression();
        List<Round> rounds = Round.of(run, CELLS);
        List<Series> rates = Throughputs.of(run, CELLS, rounds, true);
        boolean fresh = Jvms.of(run).secondsToStart(CELLS) > 0;
        SustainedLoad sustained = SustainedLoad.of(run, CELLS, tolerance, true);
        return new Versus(
                tolerance,
                AnswerComparison.of(run).orElse(null),
                SpeedChecks.of(run, rounds, rates, fresh, tolerance),
                sustained,
                build(run, rates.get(0), sustained),
                build(run, rates.get(1), sustained),
                fresh);
    }

    /** Without a working old build there is nothing to compare with, so that is undecided. */
    public Verdict verdict() {
        if (old.failure() != null) {
            return Verdict.of(Outcome.UNDECIDED);
        } else if (isDifferent()) {
            return Verdict.of(Outcome.DIFFERENT);
        } else if (next.failure() != null || hasNewFailures() || sustained.leaks()) {
            return Verdict.of(Outcome.WORSE);
        }
        boolean open = speed.checks().stream().noneMatch(check -> check.weight() == MetricChange.Weight.DECISIVE)
                || speed.checks().stream().anyMatch(MetricChange::isOpen);
        return Verdict.of(
                isSlower() ? Outcome.WORSE : open ? Outcome.UNDECIDED : Outcome.GOOD_ENOUGH,
                Stream.concat(speed.doubts().stream(), sustained.doubts(NEW, OLD).stream())
                        .toList());
    }

    public List<MetricChange> checks() {
        return Stream.concat(speed.checks().stream(), sustained.checks().stream())
                .toList();
    }

    /** What one of the checks says, after the doubts about the measurement. */
    public Outcome outcomeOf(MetricChange check) {
        return check.weight() == MetricChange.Weight.INFORMATIVE
                ? Outcome.UNDECIDED
                : Verdict.of(check.outcome(), speed.doubts()).outcome();
    }

    public List<AnswerComparison.Difference> differences() {
        return answers == null || answers.provisional() ? List.of() : answers.differences();
    }

    public boolean isDifferent() {
        return !differences().isEmpty();
    }

    /** As it was measured, whatever the doubts. */
    public boolean isSlower() {
        return checks().stream().anyMatch(MetricChange::isRegression);
    }

    public boolean hasNewFailures() {
        return FailureCounts.rose(old.requests(), next.requests(), tolerance);
    }

    public int launches() {
        return (int) speed.rounds().stream()
                .mapToInt(round -> Round.launch(round.id()))
                .distinct()
                .count();
    }

    private static Build build(Run run, Series rate, SustainedLoad sustained) {
        RequestCounts requests = QuestionData.requests(run, rate.cell())
                .plus(sustained.requests().get(rate.cell()));
        String whyNoFigure = requests.ok() == 0
                ? "no request succeeded"
                : "its calls outlasted every window; raise -d to several times their latency";
        return new Build(
                requests,
                run.trials().stream()
                        .filter(trial -> trial.cell() == rate.cell() && trial.failure() != null)
                        .map(trial -> requireNonNull(trial.failure()).message())
                        .findFirst()
                        .orElse(rate.size() > 0 && rate.figure() == 0 ? whyNoFigure : null));
    }
}
