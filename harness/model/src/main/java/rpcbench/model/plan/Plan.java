package rpcbench.model.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.settings.Settings;

/**
 * A plan with its matrix multiplied out and every default filled in.
 *
 * @param dropped why some combinations are not among the cells
 * @param duration of a window; absent to fit it to each cell
 * @param requests for each consumer, in place of a duration
 * @param warmup for each cell; absent to warm until the JVMs are warm
 * @param warmupCap the longest that an automatic warm-up spends on one cell
 */
public record Plan(
        String name,
        List<Settings> cells,
        List<String> dropped,
        int forks,
        int rounds,
        @Nullable Duration duration,
        @Nullable Integer requests,
        @Nullable Duration warmup,
        Duration warmupCap,
        long seed,
        Hosts hosts) {
    public static final int MAX_CELLS = 256;

    public int trialsPerCell() {
        return forks * rounds;
    }

    /** The order of one round, which only the seed decides. */
    public <T> List<T> shuffled(List<T> items, int fork, int round) {
        List<T> order = new ArrayList<>(items);
        Collections.shuffle(order, new Random(new SplittableRandom(seed + 1_000_003L * fork + round).nextLong()));
        return order;
    }
}
