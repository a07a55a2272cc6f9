package rpcbench.analysis.rank;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import rpcbench.analysis.SustainedRace;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.decide.Round;
import rpcbench.core.Units;
import rpcbench.model.Run;
import rpcbench.model.plan.Plan;

/**
 * Where a run with {@code rounds: auto} stands. It follows from the records alone, so resuming is the same as going on.
 *
 * @param standings one for each of {@link Rivals#of}, in that order
 * @param spent the time of all rounds of short turns, and of all windows with their lead-ins
 */
public record Race(List<Standing> standings, Duration spent, Duration budget) {
    public static Race of(Run run) {
        Plan plan = run.header().plan();

        double spent = Round.secondsSpent(run);
        Duration budget = plan.budget();
        return new Race(
                RaceStep.standings(
                        questions(run),
                        plan.forks(),
                        spent,
                        Units.seconds(budget),
                        plan.cells().stream().allMatch(cell -> cell.ownService().isEmpty())),
                Duration.ofMillis(Math.round(spent * 1000)),
                budget);
    }

    public boolean isOver() {
        return standings.stream().allMatch(standing -> standing.next() == Standing.Next.DONE);
    }

    private static List<QuestionData> questions(Run run) {
        Jvms jvms = Jvms.of(run);
        return Rivals.of(run.header().plan()).stream()
                .map(rivals -> new SustainedRace(run, rivals, jvms, Set.of()).question())
                .toList();
    }
}
