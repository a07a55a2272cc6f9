package rpcbench.runner.tune;

import java.time.Duration;
import rpcbench.analysis.tune.StepResults;
import rpcbench.analysis.tune.TextAnswers;
import rpcbench.analysis.tune.TuneBudget;
import rpcbench.core.BadInputException;
import rpcbench.model.plan.DecisionKeys;
import rpcbench.model.plan.Plan;
import rpcbench.model.tune.TuneGoal;
import rpcbench.process.service.Commands;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.RunListener;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.TimeEstimates;
import rpcbench.runner.versus.AnswerCheck;

/** Searches for better settings of a service, within a budget. */
public record TuneRunner(Plan plan) implements GoalRunner {
    private static final String BUDGET = "budget=";

    @Override
    public Schedule schedule(RunListener listener) {
        return new TuneSchedule(
                listener,
                new AnswerCheck(listener, TuneGoal.of(plan).ignored(), TextAnswers::withFields),
                new StepResults());
    }

    @Override
    public Duration measuring() {
        return TuneGoal.of(plan).budget();
    }

    @Override
    public String outline() {
        return "and one more for each change that is tried, for at most about " + TimeEstimates.format(measuring())
                + ". This search gives the service all the load that it can take.";
    }

    @Override
    public Plan extended(String change) {
        if (!change.startsWith(BUDGET)) {
            throw new BadInputException("a search for settings is extended only by --set budget=TIME");
        }
        Duration budget = Commands.flag("budget", DecisionKeys.BUDGET, change.substring(BUDGET.length()))
                .orElse(TuneBudget.DEFAULT);
        return plan.with(TuneGoal.of(plan).withBudget(budget).asGoal());
    }
}
