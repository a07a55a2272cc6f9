package rpcbench.model.plan;

import java.util.Map;
import rpcbench.core.Json;

/**
 * Why a run is made. The goal supplies the run's schedule, analysis, report and verdict, from packages of its own name.
 *
 * @param name is stored, so it must never change
 * @param options the goal's own record, or in a plan that was read from a run folder, that record's JSON fields
 */
public record Goal(String name, Object options) {
    /** The goal of a plan file: to say which of its cells is the best. */
    public static final Goal RANK = new Goal("rank", Map.of());

    public <T> T options(Class<T> type) {
        return type.isInstance(options) ? type.cast(options) : Json.MAPPER.convertValue(options, type);
    }
}
