package rpcbench.model.plan;

import java.util.List;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.service.Target;

/** The plan that checks a new build against an old one: two cells that differ only in their target. */
public final class VersusPlan {
    private VersusPlan() {}

    /** The reader holds the old build's cell. The new build is added to its targets. */
    public static Plan of(PlanReader old, Target next, double maxRegression) {
        Plan plan = old.plan();
        if (plan.cells().size() != 1 || !plan.cells().get(0).hasTarget() || !plan.isRace()) {
            throw new BadInputException(
                    "versus measures one load, for as many rounds as it needs; give each key one value, and no number of rounds");
        }
        Settings first = plan.cells().get(0);
        List<Settings> cells =
                List.of(first, first.withText(Keys.TARGET, old.targets().add(next)));
        DecisionSpec spec = plan.decision();
        return new Plan(
                plan.name(),
                cells,
                plan.dropped(),
                1,
                plan.rounds(),
                plan.duration(),
                plan.requests(),
                plan.warmup(),
                plan.warmupCap(),
                plan.seed(),
                plan.hosts(),
                old.targets().keepFor(cells),
                new DecisionSpec(
                        true, spec.within(), spec.budget(), spec.shortTurns(), spec.slice(), List.of(), maxRegression));
    }
}
