package rpcbench.model.plan;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JsonNode;

/** Writes a resolved plan as a plan file that gives the same cells in the same order. */
public final class PlanWriter {
    private PlanWriter() {}

    public static String yaml(Plan plan) {
        Map<String, Object> root = new LinkedHashMap<>();
        root.put("name", plan.name());
        Settings first = plan.cells().get(0);
        Settings shared = first.only(key -> !Matrix.namesTargets(key)
                && plan.cells().stream()
                        .allMatch(cell -> cell.has(key) && cell.text(key).equals(first.text(key))));
        root.put("matrix", shared.asJson());
        root.put(
                "cases",
                plan.cells().stream()
                        .map(cell -> {
                            Map<String, Object> keys =
                                    cell.only(key -> !shared.has(key)).asJson();
                            cell.ownService()
                                    .ifPresent(name -> keys.put(
                                            (cell.hasTarget() ? Keys.TARGET : Keys.HANDLER).name(),
                                            requireNonNull(plan.targets().get(name))
                                                    .with(TargetKey.NAME, List.of(name))
                                                    .asPlan()));
                            return keys;
                        })
                        .toList());
        root.put("forks", plan.forks());
        DecisionKeys.write(plan, root);
        if (plan.requests() == null) {
            root.put("duration", time(plan.duration()));
        } else {
            root.put("requests", plan.requests());
        }
        root.put("warmup", time(plan.warmup()));
        root.put("warmup-cap", time(plan.warmupCap()));
        root.put("seed", plan.seed());
        JsonNode hosts = Json.MAPPER.valueToTree(plan.hosts());
        hosts.findParents("name").forEach(host -> host.asObject().remove("name"));
        hosts.asObject().removeIf(JsonNode::isEmpty);
        if (!hosts.isEmpty()) {
            root.put("hosts", hosts);
        }
        Object plain = Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(root), Object.class);
        return new Dump(DumpSettings.builder()
                        .setDefaultFlowStyle(FlowStyle.BLOCK)
                        .build())
                .dumpToString(plain);
    }

    private static String time(@Nullable Duration time) {
        return time == null ? "auto" : Units.formatTime(time);
    }
}
