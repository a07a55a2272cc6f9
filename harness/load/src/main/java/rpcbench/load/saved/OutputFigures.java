package rpcbench.load.saved;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.ImportedResult;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;

/** The figures of one result, in the same terms for both tools. Each is absent until its line is found. */
final class OutputFigures {
    final Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
    final Map<String, Double> latencyMs = new LinkedHashMap<>();
    final List<String> notes = new ArrayList<>();

    /** The tool's own count and rate, which include replies that failed. */
    Optional<Long> requests = Optional.empty();

    Optional<Double> rate = Optional.empty();
    Optional<Double> seconds = Optional.empty();
    Optional<Double> bytesPerSecond = Optional.empty();

    /** The length that wrk was asked for. */
    Optional<Double> plannedSeconds = Optional.empty();

    /** The rate that ab's concurrency and its time per request give. */
    Optional<Double> rateFromLatency = Optional.empty();

    /** How many of the requests were not ok. */
    long failedRequests;

    private final ToolOutput output;
    private Settings settings;

    OutputFigures(ToolOutput output) {
        this.output = output;
        settings = Settings.DEFAULTS.with(Keys.DRIVER, output.tool());
    }

    void set(Key<?> key, Optional<?> value) {
        try {
            settings = value.map(present -> settings.withText(key, present.toString()))
                    .orElse(settings);
        } catch (BadInputException e) {
            notes.add("its " + e.getMessage() + ", so that setting is left out");
        }
    }

    Optional<SavedResult> saved() {
        errors.values().removeIf(count -> count <= 0);
        SelfCheck.dropImpossibleLatencies(this, output.tool());
        Optional<Double> all = rate.or(
                () -> requests.flatMap(count -> seconds.filter(time -> time > 0).map(time -> count / time)));
        Optional<Long> total = requests.or(() -> failedRequests == 0
                ? Optional.empty()
                : rate.flatMap(each -> seconds.map(time -> Math.round(each * time))));
        if (all.isEmpty()) {
            return Optional.empty();
        } else if (failedRequests > 0 && total.isEmpty()) {
            throw new BadInputException(
                    output.source() + ": " + Units.count(failedRequests)
                            + " requests failed, but the text does not say of how many, so its rate cannot be trusted; add the line with the count");
        } else if (failedRequests > total.orElse(0L)) {
            throw new BadInputException(
                    output.source() + ": more requests failed than were made; two results may have run together here");
        } else if (requests.isEmpty()) {
            notes.add("its text has no request count, so the rate may include failed replies");
        }
        long ok = total.orElse(0L) - failedRequests;
        double throughput = failedRequests == 0 ? all.get() : all.get() * ok / total.orElseThrow();
        ImportedResult imported = new ImportedResult(
                output.source(),
                throughput,
                seconds.orElse(null),
                total.isPresent(),
                bytesPerSecond.orElse(null),
                latencyMs,
                notes);
        return Optional.of(new SavedResult(
                settings,
                new LoadResult(
                        seconds.orElse(0.0),
                        ok,
                        0,
                        ok,
                        errors,
                        Latencies.of(Latencies.newHistogram()),
                        0,
                        null,
                        null,
                        null,
                        imported)));
    }
}
