package rpcbench.runner.hosts;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import rpcbench.model.LoadResult;
import rpcbench.model.Run;

/**
 * What all the loads of a run share, whether they are measured or not: one position in the request data, and the rule that
 * none follows a load that the generator had to stop. Thread-safe.
 */
public final class RunLoad {
    private final AtomicLong nextNumber = new AtomicLong();
    private final AtomicReference<@Nullable String> stoppedBecause = new AtomicReference<>();

    /** Carries on after the stored records. Requests that were sent after the last of them are not known. */
    public void continueAfter(Run stored) {
        stored.trials().stream()
                .flatMap(trial -> trial.drivers().stream())
                .forEach(result -> advanceTo(result.nextRequestNumber()));
        stored.turns().forEach(round -> Optional.ofNullable(round.nextRequest()).ifPresent(this::advanceTo));
    }

    /** The number for the next load's first request. */
    public long nextNumber() {
        return nextNumber.get();
    }

    /** Takes note of a driver's result. */
    public void add(LoadResult result) {
        advanceTo(result.nextRequestNumber());
        result.stoppedBecause().ifPresent(reason -> stoppedBecause.compareAndSet(null, reason));
    }

    /** Why a generator stopped its load, as it does for {@code abort-on}. */
    public Optional<String> stoppedBecause() {
        return Optional.ofNullable(stoppedBecause.get());
    }

    /** Lets the run end as usual after a stop in a load that was not measured. Returns the reason for that stop. */
    public Optional<String> forgetStop() {
        return Optional.ofNullable(stoppedBecause.getAndSet(null));
    }

    private void advanceTo(long number) {
        nextNumber.accumulateAndGet(number, Math::max);
    }
}
