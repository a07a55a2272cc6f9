package rpcbench.analysis.versus;

import java.util.List;
import rpcbench.analysis.Interval;
import rpcbench.analysis.MemoryGrowth;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.SustainedLoad;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.Round;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.Units;
import rpcbench.model.CheckLoad;
import rpcbench.model.Run;
import rpcbench.model.plan.Plan;

/** What a run of two builds needs next. */
public enum VersusStep {
    /** Another sample of each build for its {@link SpeedChecks}, on the processes that are running. */
    ROUND,
    /** The windows that its {@link SustainedLoad} asks for. */
    SUSTAINED_LOAD,
    FRESH_START,
    DONE;

    /** In each launch. Fewer may have met none of the machine's slow moments, and would make the noise look too small. */
    private static final int FEWEST_TURN_ROUNDS = 30;

    public static VersusStep of(Run run, Versus versus) {
        Verdict.Outcome outcome = versus.verdict().outcome();
        if (versus.old().failure() != null || versus.next().failure() != null || versus.isDifferent()) {
            return DONE;
        } else if (run.trials().size() < Plan.RACE_WINDOWS * Versus.CELLS.size()) {
            return ROUND;
        } else if (outcome == Verdict.Outcome.WORSE) {
            return DONE;
        }
        VersusBudget budget = VersusBudget.of(run);
        CheckLoad load = versus.sustained().next();
        boolean canSustain = load != null
                && budget.secondsLeft()
                        >= Units.seconds(SustainedLoad.nextWindow(run, load, Versus.CELLS))
                                * (load == CheckLoad.ALONE ? 2 : 1);
        VersusStep forSpeed = of(versus.speed().checks(), versus.speed().rounds(), versus.fresh(), budget);
        // A stop that the sustained load has seen also makes the rounds too noisy ever to decide, so the two then share
        // the time.
        boolean sustainedIsDue = versus.sustained().isShort()
                || forSpeed == DONE
                || suspectsLeak(versus)
                || (load == CheckLoad.TOGETHER
                        && SustainedLoad.secondsSpent(run) < 4 * Round.secondsSpent(run)
                        && disagree(versus));
        return canSustain && sustainedIsDue && !versus.isSlower() ? SUSTAINED_LOAD : forSpeed;
    }

    /** What the fine checks alone need. Fresh processes are spent only where more rounds on these would change little. */
    public static VersusStep of(List<MetricChange> checks, List<Round> rounds, boolean fresh, VersusBudget budget) {
        if (rounds.size() < Noise.MIN_ROUNDS) {
            return budget.secondsLeft() > 0 ? ROUND : DONE;
        }
        Round last = rounds.get(rounds.size() - 1);
        long inLaunch = rounds.stream()
                .filter(round -> Round.launch(round.id()) == Round.launch(last.id()))
                .count();
        int fewest = last.isOfTurns() ? FEWEST_TURN_ROUNDS : Noise.MIN_ROUNDS;
        List<MetricChange> open = checks.stream().filter(MetricChange::isOpen).toList();
        if (budget.secondsLeft() < last.seconds()) {
            return DONE;
        } else if (inLaunch < fewest) {
            return ROUND;
        } else if (open.isEmpty() || checks.stream().anyMatch(MetricChange::isRegression)) {
            return DONE;
        } else if (fresh && budget.secondsLeft() >= budget.startSeconds() + 2 * fewest * last.seconds()) {
            double startsWorth = inLaunch * last.seconds() / budget.startSeconds();
            return open.stream().anyMatch(check -> needsFreshStart(check, startsWorth)) ? FRESH_START : ROUND;
        }
        return open.stream().anyMatch(check -> check.isBeyondRounds() && roomToNarrow(check) < 1.03) ? DONE : ROUND;
    }

    /**
     * A start is dear, so the rounds on its processes go on until the same time would narrow the interval more on fresh ones.
     *
     * @param startsWorth the time of those rounds, over that of a start
     */
    private static boolean needsFreshStart(MetricChange check, double startsWorth) {
        double room = roomToNarrow(check);
        return room < (check.isBeyondRounds() ? 1.6 : 1.15) && room * room - 1 <= startsWorth;
    }

    /** Only more load on the same processes can settle that, so it comes before any fresh start. */
    private static boolean suspectsLeak(Versus versus) {
        MemoryGrowth memory = versus.sustained().memory();
        return memory != null && memory.outcome() == Verdict.Outcome.UNDECIDED;
    }

    /** Whether the sustained load lost over twice the tolerance, while a loss is not yet ruled out in the rounds either. */
    private static boolean disagree(Versus versus) {
        return versus.sustained().checks().stream()
                .anyMatch(check -> check.isOpen() && Math.abs(check.ratio() - 1) > 2 * check.tolerance());
    }

    /** How many times wider the interval is than endless rounds on the same processes would leave it. */
    private static double roomToNarrow(MetricChange check) {
        Interval interval = check.interval();
        return interval == null
                ? Double.POSITIVE_INFINITY
                : Math.log(interval.high() / check.ratio()) / check.leastMargin();
    }
}
