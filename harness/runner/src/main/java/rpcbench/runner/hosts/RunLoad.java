package rpcbench.runner.hosts;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rpcbench.load.Driver;
import rpcbench.model.LoadResult;
import rpcbench.model.Run;

/**
 * What all the loads of a run share, whether they are measured or not: one position in the request data, and the rule that
 * none follows a load that the generator had to stop. Thread-safe.
 */
public final class RunLoad {
    private final AtomicLong nextNumber = new AtomicLong();
    private final AtomicReference<@Nullable String> stoppedBecause = new AtomicReference<>();

    private final LiveFigures live = new LiveFigures();
    private volatile boolean counting;
    private volatile @Nullable Runnable interrupter;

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

    public LiveFigures liveFigures() {
        return live;
    }

    /** Whether the loads from now on are measured ones. */
    public void countInLiveFigures(boolean measured) {
        counting = measured;
    }

    /** Runs one driver, and takes note of its result. The second argument gives its figures meanwhile. */
    public Driver.Output drive(Supplier<Driver.Output> driver, Supplier<Driver.@Nullable Output> progress) {
        if (counting) {
            live.follow(progress);
        }
        try {
            Driver.Output output = driver.get();
            synchronized (live) {
                live.forget(progress);
                add(output.result());
            }
            return output;
        } finally {
            live.forget(progress);
        }
    }

    /** Sets what ends the running load early and keeps its figures; null when no such load is running. */
    public void interruptWith(@Nullable Runnable action) {
        interrupter = action;
    }

    /** Returns whether a load was running that can be ended in that way. */
    public boolean interrupt() {
        Optional<Runnable> action = Optional.ofNullable(interrupter);
        action.ifPresent(Runnable::run);
        return action.isPresent();
    }

    /** Takes note of a driver's result. */
    public void add(LoadResult result) {
        if (counting) {
            live.add(result);
        }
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
