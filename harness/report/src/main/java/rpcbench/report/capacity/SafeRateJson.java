package rpcbench.report.capacity;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.capacity.BurstResult;
import rpcbench.analysis.capacity.SafeRate;

/**
 * The evidence for a safe rate, as JSON has it.
 *
 * @param failsAt the lowest rate that did not recover
 * @param caveats why independent callers could meet a lower safe rate
 */
record SafeRateJson(double burstRate, @Nullable Double failsAt, List<String> caveats, List<Burst> bursts) {
    /** @param recovered absent if the step does not count */
    record Burst(
            double rate,
            int connections,
            @Nullable Boolean recovered,
            @Nullable Double recoverySeconds,
            @Nullable Double callsPerRequest,
            @Nullable Double abandonedShare) {}

    static SafeRateJson of(SafeRate search) {
        return new SafeRateJson(
                search.burstRate(),
                search.lowestNotRecovered().map(BurstResult::rate).orElse(null),
                search.caveats(),
                search.bursts().stream()
                        .map(burst -> new Burst(
                                burst.rate(),
                                burst.step().connections(),
                                search.counts(burst) ? burst.recovered() : null,
                                burst.recoverySeconds(),
                                burst.callsPerRequest(),
                                burst.abandonedShare()))
                        .toList());
    }
}
