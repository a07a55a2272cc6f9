package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.model.LoadResult;

/**
 * One stage of a load, over all its drivers and trials.
 *
 * @param stage as it was typed, such as {@code 100..500:30s}
 * @param offeredRate the mean rate at which its requests were due, for as long as it ran
 */
public record StageMeasurement(
        String stage, double offeredRate, @JsonUnwrapped Measurement measurement) {
    /** The stages that began; null if the settings have none. */
    static @Nullable List<StageMeasurement> of(Settings settings, Traffic traffic) {
        List<List<LoadResult>> byDriver = traffic.details().stream()
                .map(LoadResult.Detail::stages)
                .filter(Objects::nonNull)
                .toList();
        if (byDriver.isEmpty() || settings.get(Keys.STAGES).isEmpty()) {
            return null;
        }
        List<Stages.Stage> planned = settings.get(Keys.STAGES).orElseThrow().all();
        List<StageMeasurement> stages = new ArrayList<>();
        for (Stages.Stage stage : planned) {
            int index = stages.size();
            List<LoadResult> parts = byDriver.stream()
                    .filter(own -> index < own.size())
                    .map(own -> own.get(index))
                    .toList();
            if (parts.isEmpty()) {
                break;
            }
            double driverSeconds =
                    parts.stream().mapToDouble(LoadResult::seconds).sum();
            double due = parts.stream()
                    .mapToDouble(part -> new Stages(List.of(stage)).requestsUntil(part.seconds()))
                    .sum();
            Traffic own = new Traffic(parts, driverSeconds / settings.get(Keys.CONSUMERS));
            stages.add(new StageMeasurement(
                    stage.toString(), due / driverSeconds, Measurement.of(settings, own, List.of())));
        }
        return stages;
    }
}
