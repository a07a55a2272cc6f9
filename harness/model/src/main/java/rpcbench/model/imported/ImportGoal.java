package rpcbench.model.imported;

import java.util.Map;
import rpcbench.model.plan.Goal;

/** To report on results that ab or wrk printed elsewhere. */
public final class ImportGoal {
    public static final Goal GOAL = new Goal("import", Map.of());

    private ImportGoal() {}
}
