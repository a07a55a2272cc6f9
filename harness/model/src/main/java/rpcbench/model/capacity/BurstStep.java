package rpcbench.model.capacity;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.model.Extras;

/**
 * One trial of a search for the safe rate: a steady rate, a burst, and the steady rate again.
 *
 * @param check how long the load goes on after the time to recover is over
 */
public record BurstStep(double rate, double burstRate, int connections, BurstGoal burst, Duration check) {
    public static final Extras.Field<BurstStep> FIELD = new Extras.Field<>("burst", BurstStep.class);

    /** Marks a trial in which one caller waits for the service to drain before a burst. */
    public static final Extras.Field<CapacityGoal.Step> WAIT_FIELD =
            new Extras.Field<>("burst_wait", CapacityGoal.Step.class);

    /** The steady load before the burst. */
    public static final Duration BEFORE = Duration.ofSeconds(1);

    /** The index of the first stage after the burst. */
    public static final int FIRST_STAGE_AFTER = 2;

    private static final int MAX_RECOVERY_STAGES = 10;

    /** The time to recover is cut into stages, so that each part can be held against the objective. */
    public Stages stages() {
        int parts =
                (int) Math.max(1, Math.min(MAX_RECOVERY_STAGES, burst.recover().dividedBy(check)));
        Duration part = Duration.ofMillis(burst.recover().toMillis() / parts);
        List<Stages.Stage> stages = new ArrayList<>(
                List.of(new Stages.Stage(rate, rate, BEFORE), new Stages.Stage(burstRate, burstRate, burst.length())));
        stages.addAll(Collections.nCopies(parts, new Stages.Stage(rate, rate, part)));
        stages.add(new Stages.Stage(rate, rate, check));
        return new Stages(stages);
    }

    public Settings applyTo(Settings cell) {
        return cell.withRate(Optional.empty())
                .with(Keys.STAGES, Optional.of(stages()))
                .with(Keys.CONCURRENCY, connections);
    }
}
