package rpcbench.analysis.studies;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.RestartTimes;
import rpcbench.model.TrialRecord;

/**
 * What a restart of the provider cost its callers: the mean of the cell's trials.
 *
 * @param downSeconds from the kill until the new provider took connections
 * @param failedAfterReady of the failed calls, those that were made after that
 * @param recoverySeconds from then until the last of those; absent if calls still failed at the end of a trial
 */
public record RestartRecovery(
        int restarts,
        double downSeconds,
        double failed,
        double failedAfterReady,
        @Nullable Double recoverySeconds) {
    /** A trial must end with this long free of failures, or its clients may not have recovered at all. */
    private static final double FAILURE_FREE_SECONDS = 1;

    /** If not, its counts of failed calls are floors. */
    public boolean recovered() {
        return recoverySeconds != null;
    }

    /** Whether the callers reconnect as their library does. rpcbench reconnects Dubbo's client itself, much sooner than Dubbo would. */
    public static boolean isMeasurable(Settings cell) {
        return cell.get(Keys.SERVER).isThrift();
    }

    static @Nullable RestartRecovery of(Evidence cell) {
        List<RestartRecovery> each = cell.trials().stream()
                .filter(trial -> trial.extras().get(RestartTimes.FIELD).isPresent())
                .map(RestartRecovery::of)
                .toList();
        ToDoubleFunction<ToDoubleFunction<RestartRecovery>> mean =
                figure -> each.stream().mapToDouble(figure).average().orElseThrow();
        return each.isEmpty() || !isMeasurable(cell.settings())
                ? null
                : new RestartRecovery(
                        each.size(),
                        mean.applyAsDouble(RestartRecovery::downSeconds),
                        mean.applyAsDouble(RestartRecovery::failed),
                        mean.applyAsDouble(RestartRecovery::failedAfterReady),
                        each.stream().allMatch(RestartRecovery::recovered)
                                ? mean.applyAsDouble(one -> requireNonNull(one.recoverySeconds))
                                : null);
    }

    private static RestartRecovery of(TrialRecord trial) {
        RestartTimes restart = trial.extras().get(RestartTimes.FIELD).orElseThrow();
        Traffic traffic = new Traffic(trial.drivers(), 0);
        List<Map.Entry<Integer, Long>> late = traffic.details().stream()
                .flatMap(detail -> detail.failedByMillis().entrySet().stream())
                .filter(failures -> failures.getKey() / 1e3 >= restart.readySeconds())
                .toList();
        double last = late.stream()
                .mapToDouble(failures -> failures.getKey() / 1e3)
                .max()
                .orElse(restart.readySeconds());
        return new RestartRecovery(
                1,
                restart.readySeconds() - restart.killedSeconds(),
                (double) traffic.requests().failed(),
                late.stream().mapToDouble(Map.Entry::getValue).sum(),
                last + FAILURE_FREE_SECONDS <= trial.drivers().get(0).seconds() ? last - restart.readySeconds() : null);
    }
}
