package rpcbench.runner.versus;

import java.time.Duration;
import java.util.Objects;
import java.util.function.UnaryOperator;
import rpcbench.analysis.versus.VersusBudget;
import rpcbench.model.plan.Plan;
import rpcbench.model.versus.VersusGoal;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.RunListener;
import rpcbench.runner.rank.RankRunner;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.TimeEstimates;

/** Compares two builds, until the gate can decide. */
public record VersusRunner(Plan plan) implements GoalRunner {
    @Override
    public Schedule schedule(RunListener listener) {
        return new VersusSchedule(new AnswerCheck(listener, VersusGoal.of(plan).ignored(), UnaryOperator.identity()));
    }

    @Override
    public Duration measuring() {
        return Objects.requireNonNullElse(plan.decision().budget(), VersusBudget.DEFAULT);
    }

    @Override
    public String outline() {
        return "compared until the gate can decide, for at most " + TimeEstimates.format(measuring())
                + (plan.decision().budget() == null ? " in all" : " after the first warm-up");
    }

    @Override
    public Plan extended(String change) {
        return RankRunner.of(plan).extended(change);
    }
}
