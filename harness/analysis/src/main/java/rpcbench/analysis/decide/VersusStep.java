package rpcbench.analysis.decide;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import rpcbench.analysis.decide.Standing.Next;
import rpcbench.analysis.decide.VersusCheck.Outcome;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;

/**
 * When a run of two builds stops, and when it starts them afresh.
 *
 * @param startSeconds how long the builds took to start and warm
 * @param spent the time that went into measuring
 */
record VersusStep(Versus versus, List<Round> rounds, double startSeconds, double spent, double budget) {
    /** A fresh start counts against the budget, but only up to this share of it, so that a slow starter gets a few. */
    private static final double MOST_FOR_A_START = 0.2;

    /** So many more rounds that only the doubt about the processes is left. */
    private static final int ENDLESS = 10_000;

    static Standing standing(Run run, Versus versus, double spent, double budget) {
        List<Round> rounds = Round.of(run, Versus.CELLS);
        long firstWindow =
                run.trials().stream().mapToLong(TrialRecord::startMillis).min().orElse(0);
        double startSeconds =
                Math.max(1, (double) (firstWindow - run.header().started().toEpochMilli()) / 1000);
        return new Standing(
                new Rivals(describe(versus), "", Versus.CELLS, false),
                Versus.CELLS,
                List.of(),
                List.of(),
                OptionalInt.empty(),
                OptionalDouble.empty(),
                versus.verdict() != Outcome.UNDECIDED,
                rounds.size(),
                new VersusStep(versus, rounds, startSeconds, spent, budget).next());
    }

    Next next() {
        if (versus.old().failure() != null || versus.next().failure() != null) {
            return Next.DONE;
        } else if (rounds.isEmpty()) {
            return Next.ROUND;
        }
        Round last = rounds.get(rounds.size() - 1);
        double start = Math.min(startSeconds, MOST_FOR_A_START * budget);
        double left = budget - spent - (versus.fresh() ? Math.max(0, versus.launches() - 1) * start : 0);
        if (left < last.seconds()
                && rounds.size() >= Noise.MIN_ROUNDS
                && last.parts().size() == 2) {
            return Next.DONE;
        }
        int fewest = last.isOfTurns() ? RaceStep.MIN_TURN_ROUNDS : Noise.MIN_ROUNDS;
        int inLaunch = (int) rounds.stream()
                .filter(round -> Round.launch(round.id()) == Round.launch(last.id()))
                .count();
        if (inLaunch < fewest || last.parts().size() < 2) {
            return Next.ROUND;
        }
        List<VersusCheck> open =
                versus.checks().stream().filter(VersusCheck::isOpen).toList();
        if (versus.hasNewFailures()
                || versus.isSlower()
                || (open.isEmpty() && !versus.checks().isEmpty())) {
            return Next.DONE;
        }
        if (versus.fresh() && left >= start + 2 * fewest * last.seconds()) {
            int instead = (int) (start / last.seconds());
            boolean roundsWouldDo =
                    open.stream().noneMatch(check -> check.after(instead).isOpen());
            boolean measured = inLaunch * last.seconds() >= RaceStep.MEASURING_FOR_STARTING * start
                    || open.stream().allMatch(check -> check.noise().perRound() / inLaunch < Jvms.VARIANCE);
            return measured && !roundsWouldDo ? Next.FORK : Next.ROUND;
        }
        boolean hopeless = !open.isEmpty()
                && open.stream()
                        .allMatch(check -> check.after(ENDLESS).isOpen()
                                && check.noise().perRound() / check.noise().rounds() < Jvms.VARIANCE / 8);
        return hopeless ? Next.DONE : Next.ROUND;
    }

    private static String describe(Versus versus) {
        return versus.checks().stream()
                .filter(check -> check.noise().isKnown())
                .findFirst()
                .map(check -> String.format(
                        Locale.ROOT,
                        "The new build's %s is %+.1f%% (%+.1f%% to %+.1f%%).",
                        check.figure().words(),
                        100 * (check.ratio() - 1),
                        100 * (check.low() - 1),
                        100 * (check.high() - 1)))
                .orElse("Is the new build slower?");
    }
}
