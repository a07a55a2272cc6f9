package rpcbench.analysis.capacity;

import java.time.Duration;
import java.util.List;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.capacity.CapacityGoal;

/**
 * The wait for a service to answer in time again. Its queue is first in, first out, so one reply in time shows that it has drained.
 *
 * @param waits the trials of this wait so far
 * @param patience how long to wait in all
 */
record Drain(Settings cell, List<StepResult> waits, Duration patience) {
    boolean isDone() {
        return waits.stream().anyMatch(wait -> wait.ok() > 0);
    }

    boolean gaveUp() {
        return !isDone() && waitedSeconds() >= Units.seconds(patience);
    }

    /** One caller. The windows grow, so that a long wait takes few trials. */
    CapacityGoal.Step next() {
        return new CapacityGoal.Step(
                CapacityGoal.Phase.WAIT,
                null,
                cell.get(Keys.DRIVER_THREADS),
                Duration.ZERO,
                Duration.ofSeconds(Math.max(1, (long) waitedSeconds() / 4)));
    }

    private double waitedSeconds() {
        double timeout = Units.seconds(cell.driverTimeout());
        return waits.stream()
                .mapToDouble(wait -> Math.max(Units.seconds(wait.step().window()), wait.timedOut() ? timeout : 0))
                .sum();
    }
}
