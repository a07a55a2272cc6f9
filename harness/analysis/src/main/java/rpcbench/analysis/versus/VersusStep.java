package rpcbench.analysis.versus;

import java.util.List;
import rpcbench.analysis.Interval;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.Round;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.Units;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;

/** What a run of two builds needs next. */
public enum VersusStep {
    /** Another sample of each build, on the processes that are running. */
    ROUND,
    FRESH_START,
    DONE;

    public static VersusStep of(Run run) {
        Versus versus = Versus.of(run);
        long firstWindow =
                run.trials().stream().mapToLong(TrialRecord::startMillis).min().orElse(0);
        double budget = Units.seconds(run.header().plan().budget());
        double start = Math.min(
                budget / 5, (double) (firstWindow - run.header().started().toEpochMilli()) / 1000);
        return of(
                versus,
                start,
                budget - Round.secondsSpent(run) - (versus.fresh() ? Math.max(0, versus.launches() - 1) * start : 0));
    }

    /** @param startSeconds how long the builds take to start and warm */
    public static VersusStep of(Versus versus, double startSeconds, double secondsLeft) {
        List<Round> rounds = versus.rounds();
        if (versus.old().failure() != null || versus.next().failure() != null) {
            return DONE;
        } else if (rounds.size() < Noise.MIN_ROUNDS) {
            return ROUND;
        }
        Round last = rounds.get(rounds.size() - 1);
        long inLaunch = rounds.stream()
                .filter(round -> Round.launch(round.id()) == Round.launch(last.id()))
                .count();
        if (secondsLeft < last.seconds()) {
            return DONE;
        } else if (inLaunch < last.fewestInALaunch()) {
            return ROUND;
        } else if (versus.verdict().outcome() != Verdict.Outcome.UNDECIDED) {
            return DONE;
        }
        List<MetricChange> open =
                versus.checks().stream().filter(MetricChange::isOpen).toList();
        if (versus.fresh() && secondsLeft >= startSeconds + 2 * last.fewestInALaunch() * last.seconds()) {
            return open.stream().anyMatch(check -> roomToNarrow(check) < (check.isBeyondRounds() ? 1.6 : 1.15))
                    ? FRESH_START
                    : ROUND;
        }
        return open.stream().anyMatch(check -> check.isBeyondRounds() && roomToNarrow(check) < 1.03) ? DONE : ROUND;
    }

    /** How many times wider the interval is than endless rounds on the same processes would leave it. */
    private static double roomToNarrow(MetricChange check) {
        Interval interval = check.interval();
        return interval == null
                ? Double.POSITIVE_INFINITY
                : Math.log(interval.high() / check.ratio()) / check.leastMargin();
    }
}
