package rpcbench.analysis.decide;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rpcbench.core.Units;
import rpcbench.model.Run;
import rpcbench.model.TurnRound;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.model.versus.VersusGoal;

/**
 * Where a run with {@code rounds: auto} stands. It follows from the records alone, so resuming is the same as going on.
 *
 * @param standings one for each of {@link Rivals#of}, in that order
 * @param spent the time of all rounds of short turns, and of all windows with their lead-ins
 */
public record Race(List<Standing> standings, Duration spent, Duration budget) {
    public static Race of(Run run) {
        Plan plan = run.header().plan();

        double spent = secondsSpent(run);
        Duration budget = plan.budget();
        return new Race(
                plan.goal().name().equals(VersusGoal.NAME)
                        ? List.of(VersusStep.standing(run, Versus.of(run), spent, Units.seconds(budget)))
                        : RaceStep.standings(questions(run), plan.forks(), spent, Units.seconds(budget)),
                Duration.ofMillis(Math.round(spent * 1000)),
                budget);
    }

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

    public boolean isOver() {
        return standings.stream().allMatch(standing -> standing.next() == Standing.Next.DONE);
    }

    private static List<QuestionData> questions(Run run) {
        Jvms jvms = Jvms.of(run.header().plan());
        return Rivals.of(run.header().plan()).stream()
                .map(rivals -> QuestionData.of(run, rivals, jvms, Set.of()))
                .toList();
    }
}
