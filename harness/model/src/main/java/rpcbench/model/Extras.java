package rpcbench.model;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import rpcbench.core.Json;
import rpcbench.process.control.Census;
import tools.jackson.databind.JsonNode;

/**
 * What only some kinds of trial record.
 *
 * @param studies what each study added, under the name of its {@link Field}
 * @param cutShort whether the trial was rebuilt from its journal, and so covers only part of its window
 */
public record Extras(
        @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> studies, List<Footprint> footprints, boolean cutShort) {
    public static final Extras NONE = new Extras(Map.of(), List.of(), false);

    /** Where one study keeps its data in a trial's record. The name is stored, so it must never change. */
    public record Field<T>(String name, Class<T> type) {}

    /** What one JVM held after a full collection, before and after the load that is studied. */
    public record Footprint(String process, Census before, Census after) {}

    public <T> Optional<T> get(Field<T> field) {
        return Optional.ofNullable(studies.get(field.name()))
                .map(stored -> Json.MAPPER.treeToValue(stored, field.type()));
    }

    public <T> Extras with(Field<T> field, T value) {
        Map<String, JsonNode> all = new TreeMap<>(studies);
        all.put(field.name(), Json.MAPPER.valueToTree(value));
        return new Extras(all, footprints, cutShort);
    }

    public Extras withFootprints(List<Footprint> measured) {
        return new Extras(studies, measured, cutShort);
    }

    public Extras asCutShort() {
        return new Extras(studies, footprints, true);
    }
}
