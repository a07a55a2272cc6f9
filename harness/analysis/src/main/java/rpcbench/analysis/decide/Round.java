package rpcbench.analysis.decide;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import rpcbench.core.Units;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.TurnRound;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;

/**
 * One sample of each cell that took part, from short turns or from whole windows.
 *
 * @param id equal for samples that were taken close together; it rises with the launch, and then with the round
 * @param seconds how long it took
 */
public record Round(long id, double seconds, List<TurnRound.Part> parts) {
    private static final int MIN_TURN_ROUNDS = 5;
    private static final int LAUNCH_SHIFT = 40;
    private static final int ROUND_SHIFT = 10;

    /** The rounds of these cells, in order: those of short turns if they have any, and otherwise those of windows. */
    public static List<Round> of(Run run, Collection<Integer> cells) {
        List<Round> turns = run.turns().stream()
                .filter(round -> round.cells().stream().anyMatch(part -> cells.contains(part.cell())))
                .map(round -> new Round(
                        id(round.launch(), round.round()) + 1 + Collections.min(cells),
                        round.seconds(),
                        round.cells().stream()
                                .filter(part -> cells.contains(part.cell()))
                                .toList()))
                .sorted(Comparator.comparingLong(Round::id))
                .toList();
        return turns.isEmpty() ? ofWindows(run.header().plan(), run.trials(), cells) : turns;
    }

    public static List<Round> ofWindows(Plan plan, List<TrialRecord> trials, Collection<Integer> cells) {
        return trials.stream()
                .filter(trial -> trial.failure() == null && cells.contains(trial.cell()))
                .collect(Collectors.groupingBy(
                        trial -> id(trial.launch(), trial.round()),
                        TreeMap::new,
                        Collectors.mapping(trial -> part(plan, trial), Collectors.toList())))
                .entrySet()
                .stream()
                .map(round -> new Round(
                        round.getKey(),
                        round.getValue().stream()
                                .mapToDouble(TurnRound.Part::seconds)
                                .sum(),
                        round.getValue()))
                .toList();
    }

    /** The low bits are left for telling the turns of one question from those of another. */
    public static long id(int launch, int round) {
        return ((long) launch << LAUNCH_SHIFT) + ((long) round << ROUND_SHIFT);
    }

    public static int launch(long id) {
        return (int) (id >> LAUNCH_SHIFT);
    }

    /** How many rounds like this one a launch gets. Rounds of short turns are cheap, so it gets more than the statistics need. */
    public int fewestInALaunch() {
        return isOfTurns() ? MIN_TURN_ROUNDS : Noise.MIN_ROUNDS;
    }

    public boolean isOfTurns() {
        return id % (1 << ROUND_SHIFT) != 0;
    }

    /** A part counts whole replies, so the correction for the window's ends goes into its time. */
    private static TurnRound.Part part(Plan plan, TrialRecord trial) {
        long ok = trial.okInWindow();
        return new TurnRound.Part(
                trial.cell(), ok, 0, ok == 0 ? trial.seconds(plan) : (double) ok / trial.throughput(plan));
    }

    /** The time of all rounds of short turns, and of all windows with their lead-ins. */
    public static double secondsSpent(Run run) {
        Plan plan = run.header().plan();
        Map<Integer, Double> leadIns = new HashMap<>();
        return run.turns().stream().mapToDouble(TurnRound::seconds).sum()
                + run.trials().stream()
                        .filter(trial -> trial.failure() == null)
                        .mapToDouble(trial -> trial.seconds(plan)
                                + leadIns.computeIfAbsent(
                                        trial.cell(),
                                        cell -> Units.seconds(
                                                Timing.of(plan, plan.cells().get(cell))
                                                        .leadIn())))
                        .sum();
    }
}
