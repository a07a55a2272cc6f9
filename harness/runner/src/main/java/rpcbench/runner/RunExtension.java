package rpcbench.runner;

import java.util.List;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.model.RunHeader;
import rpcbench.model.plan.DecisionKeys;
import rpcbench.model.plan.Plan;
import rpcbench.process.service.Commands;
import rpcbench.runner.studies.StudyCatalog;

/** Gives a stored run a larger budget or more rounds, so that resuming it measures more. */
public final class RunExtension {
    private RunExtension() {}

    /** Each change is {@code budget=TIME} or {@code rounds=N}. Anything else would mix unlike trials, and is refused. */
    public static RunHeader apply(RunHeader header, List<String> changes) {
        Plan plan = header.plan();
        for (String change : changes) {
            String[] parts = change.split("=", 2);
            String key = Words.normalize(parts[0]);
            String allowed = plan.isRace() ? "budget" : "rounds";
            if (!StudyCatalog.followsThePlan(header)) {
                throw new BadInputException(
                        "this run is a search, which sets its own steps; --resume takes no --set for it");
            } else if (parts.length < 2 || !key.equals(allowed)) {
                throw new BadInputException(
                        "--resume takes the plan from the run folder. This run %s, so only --set %s can extend it"
                                .formatted(
                                        plan.isRace() ? "is a race" : "has a fixed number of rounds",
                                        plan.isRace() ? "budget=TIME" : "rounds=N"));
            }
            plan = plan.isRace() ? withBudget(plan, parts[1]) : withRounds(plan, parts[1]);
        }
        return header.with(plan);
    }

    private static Plan withBudget(Plan plan, String typed) {
        return Commands.flag("budget", DecisionKeys.BUDGET, typed)
                .filter(budget -> budget.compareTo(plan.budget()) >= 0)
                .map(budget -> plan.with(plan.decision().withBudget(budget)))
                .orElseThrow(() -> new BadInputException(
                        "budget counts the time that the run has already spent; give more than its "
                                + Units.formatTime(plan.budget())));
    }

    private static Plan withRounds(Plan plan, String typed) {
        return Commands.flag("rounds", DecisionKeys.ROUNDS, typed)
                .filter(rounds -> rounds >= plan.rounds())
                .map(plan::withRounds)
                .orElseThrow(() -> new BadInputException(
                        "rounds counts those that the run already has; give more than its " + plan.rounds()));
    }
}
