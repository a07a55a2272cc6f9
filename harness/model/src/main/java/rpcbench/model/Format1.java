package rpcbench.model;

import rpcbench.core.Json;
import rpcbench.model.plan.DecisionSpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Migrates the {@code run.json} of format 1, which did not store a run's goal. The folder's other files need no change. */
final class Format1 {
    private Format1() {}

    /** Changes the argument. */
    static ObjectNode migrate(ObjectNode header) {
        ObjectNode plan = header.withObjectProperty("plan");
        header.withObjectProperty("files");
        plan.withObjectProperty("targets");
        plan.putIfAbsent("decision", Json.MAPPER.valueToTree(DecisionSpec.FIXED));
        JsonNode search = header.remove("search");
        JsonNode maxRegression = plan.withObjectProperty("decision").remove("max_regression");
        ObjectNode goal = plan.putObject("goal");
        ObjectNode options = goal.putObject("options");
        if (header.path("hosts").isEmpty()) {
            goal.put("name", "import");
        } else if (search != null) {
            goal.put("name", "capacity").set("options", search);
            // Its rounds and its duration were stand-ins, which no search used.
            plan.put("rounds", 1).remove("duration");
            plan.set("decision", Json.MAPPER.valueToTree(DecisionSpec.FIXED));
        } else if (maxRegression != null) {
            goal.put("name", "versus");
            options.put("fails_on_undecided", false).set("max_regression", maxRegression);
        } else if (header.path("command").asString("").startsWith("./rpcbench load ")) {
            goal.put("name", "measure");
            options.put("once", false)
                    .put("flame_graph", header.path("flame_graphs").asBoolean(false));
            header.put("flame_graphs", false);
        } else {
            goal.put("name", "rank");
        }
        return header.put("format", RunHeader.FORMAT);
    }
}
