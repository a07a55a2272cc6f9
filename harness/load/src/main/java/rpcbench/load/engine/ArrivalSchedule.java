package rpcbench.load.engine;

import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.model.LoadSpec;

/**
 * When each request of an open loop is due, in nanoseconds from the start. It is only a cursor, so a backlog of any
 * length takes no memory. Not thread-safe.
 */
final class ArrivalSchedule {
    /** The due time of a request after the last stage. It is past any window, and small enough not to overflow. */
    private static final double NEVER = Long.MAX_VALUE / 4.0;

    private final DoubleUnaryOperator nanosUntil;
    private final int workers;
    private final @Nullable SplittableRandom random;

    /** How many requests of all the workers are due, on average, before this one. */
    private double position;

    private long dueNanos;

    /**
     * @param rate of all the workers together; with even spacing, each worker has every n-th request
     * @param random for Poisson arrivals
     */
    ArrivalSchedule(double rate, int worker, int workers, @Nullable SplittableRandom random) {
        this(requests -> requests * 1e9 / rate, worker, workers, random);
    }

    ArrivalSchedule(Stages stages, int worker, int workers, @Nullable SplittableRandom random) {
        this(new StageCursor(stages), worker, workers, random);
    }

    private ArrivalSchedule(
            DoubleUnaryOperator nanosUntil, int worker, int workers, @Nullable SplittableRandom random) {
        this.nanosUntil = nanosUntil;
        this.workers = workers;
        this.random = random;
        position = random == null ? worker - workers : 0;
        advance();
    }

    /** For one thread of a driver; null for a closed loop. */
    static @Nullable ArrivalSchedule of(LoadSpec spec, int thread) {
        Settings settings = spec.settings();
        int threads = settings.get(Keys.DRIVER_THREADS);
        int worker = spec.share() * threads + thread;
        int workers = threads * settings.get(Keys.CONSUMERS);
        SplittableRandom random = settings.get(Keys.ARRIVAL) == Choices.Arrival.POISSON
                ? new SplittableRandom(spec.seed() * 65_537 + worker)
                : null;
        return settings.get(Keys.RATE)
                .map(rate -> new ArrivalSchedule(rate, worker, workers, random))
                .or(() -> settings.get(Keys.STAGES).map(stages -> new ArrivalSchedule(stages, worker, workers, random)))
                .orElse(null);
    }

    long dueNanos() {
        return dueNanos;
    }

    void advance() {
        position += random == null ? workers : random.nextExponential() * workers;
        dueNanos = Math.round(nanosUntil.applyAsDouble(position));
    }

    /** Gives the time at which a number of requests have been due. The numbers must not decrease. */
    private static final class StageCursor implements DoubleUnaryOperator {
        private final Stages stages;
        private int index;
        private double requestsBefore;
        private long nanosBefore;

        StageCursor(Stages stages) {
            this.stages = stages;
        }

        @Override
        public double applyAsDouble(double requests) {
            for (; index < stages.all().size(); index++) {
                Stages.Stage stage = stages.all().get(index);
                // The margin keeps a rounding error from moving a stage's first request into the stage before it.
                if (requests - requestsBefore < stage.requests() - 1e-6) {
                    return nanosBefore + stage.secondsUntil(Math.max(0, requests - requestsBefore)) * 1e9;
                }
                requestsBefore += stage.requests();
                nanosBefore += stage.length().toNanos();
            }
            return NEVER;
        }
    }
}
