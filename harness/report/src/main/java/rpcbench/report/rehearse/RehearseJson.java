package rpcbench.report.rehearse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.rehearse.Delay;
import rpcbench.analysis.rehearse.DelayLimit;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.analysis.rehearse.Start;
import rpcbench.analysis.rehearse.Stop;

/** One cell's rehearsal in {@code summary.json}. Its fields are a promise to other programs: add to them, and change none. */
final class RehearseJson {
    private RehearseJson() {}

    private record StartFields(
            boolean passed,
            double listeningSeconds,
            @Nullable Double healthySeconds,
            long failed,
            @Nullable Integer warmCalls,
            @Nullable Double warmSeconds,
            @Nullable Double coldRate,
            List<OneStart> each) {}

    private record OneStart(
            double listeningSeconds,
            double firstCallSeconds,
            @Nullable Double healthySeconds,
            long failed) {}

    private record StopFields(boolean passed, long failed, double seconds, List<OneStop> each) {}

    private record OneStop(long underWay, long failed, double seconds, boolean killed) {}

    private record DependencyFields(
            String name,
            @Nullable Double toleratedDelayMs,
            @Nullable Double breakingDelayMs,
            @Nullable String limit,
            @Nullable Boolean recovers,
            @Nullable Double recoverySeconds) {}

    static Map<String, Object> of(Rehearsal rehearsal) {
        Map<String, Object> fields = new LinkedHashMap<>();
        if (!rehearsal.starts().isEmpty()) {
            fields.put("start", start(rehearsal));
        }
        List<Stop> stops = rehearsal.stops();
        if (!stops.isEmpty()) {
            fields.put(
                    "stop",
                    new StopFields(
                            rehearsal.stopPasses(),
                            Range.of(stops, Stop::lost).count(),
                            Range.of(stops, stop -> stop.event().seconds()).mean(),
                            stops.stream()
                                    .map(stop -> new OneStop(
                                            stop.underWay(),
                                            stop.lost(),
                                            stop.event().seconds(),
                                            stop.event().killed()))
                                    .toList()));
        }
        fields.put(
                "dependencies",
                rehearsal.dependencies().stream()
                        .map(search -> new DependencyFields(
                                search.dependency(),
                                search.toleratedMillis().orElse(null),
                                search.lowestBroken().orElse(null),
                                DelayLimit.of(rehearsal, search).orElse(null),
                                search.worst().map(Delay::recovered).orElse(null),
                                search.worst()
                                        .map(delay -> delay.event().recoverySeconds())
                                        .orElse(null)))
                        .toList());
        return fields;
    }

    private static StartFields start(Rehearsal rehearsal) {
        List<Start> starts = rehearsal.starts();
        StartReport report = new StartReport(rehearsal);
        Optional<Start> warmed = report.warmed();
        return new StartFields(
                rehearsal.startPasses(),
                Range.of(starts, start -> start.event().listeningSeconds()).mean(),
                starts.stream().allMatch(start -> start.health().stays())
                        ? Range.of(starts, start -> start.healthySeconds().orElseThrow())
                                .mean()
                        : null,
                Range.of(starts, start -> start.health().failed()).count(),
                warmed.map(start -> start.setup().warmCalls())
                        .or(() -> Optional.of(rehearsal.goal().warmCalls()).filter(given -> rehearsal.startPasses()))
                        .orElse(null),
                warmed.map(start -> start.event().warmingSeconds()).orElse(null),
                report.lowerRate().orElse(null),
                starts.stream()
                        .map(start -> new OneStart(
                                start.event().listeningSeconds(),
                                start.event().firstCallSeconds(),
                                start.healthySeconds().orElse(null),
                                start.health().failed()))
                        .toList());
    }
}
