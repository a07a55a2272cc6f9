package rpcbench.analysis.studies;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import rpcbench.analysis.evidence.Evidence;

/** The results of the studies that fit one cell. In JSON, each is a field with its study's name. */
public final class Studies {
    private final Evidence cell;

    private Studies(Evidence cell) {
        this.cell = cell;
    }

    public static Studies of(Evidence cell) {
        return new Studies(cell);
    }

    /** Empty if the study does not fit the cell. No study fits a tool's saved output, or one that has no trial yet. */
    public <T> Optional<T> get(Study<T> study) {
        return cell.trials().isEmpty() || !cell.traffic().stated().isEmpty()
                ? Optional.empty()
                : study.analysis().apply(cell);
    }

    @JsonAnyGetter
    Map<String, Object> byName() {
        Map<String, Object> results = new LinkedHashMap<>();
        Study.ALL.forEach(study -> get(study).ifPresent(result -> results.put(study.name(), result)));
        return results;
    }
}
