package rpcbench.model.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import rpcbench.model.service.Target;
import rpcbench.wire.settings.Settings;

/**
 * A plan with its matrix multiplied out and every default filled in.
 *
 * @param dropped why some combinations are not among the cells
 * @param duration of a window; absent to fit it to each cell
 * @param requests for each consumer, in place of a duration
 * @param warmup for each cell; absent to warm until the JVMs are warm
 * @param warmupCap the longest that an automatic warm-up spends on one cell
 * @param targets the targets and handlers that its cells name, without their credentials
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
        Hosts hosts,
        Map<String, Target> targets) {
    public static final int MAX_CELLS = 256;

    /** A plan stored without targets has none. */
    public Plan {
        targets = Objects.requireNonNullElse(targets, Map.of());
    }

    public Plan(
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
        this(name, cells, dropped, forks, rounds, duration, requests, warmup, warmupCap, seed, hosts, Map.of());
    }

    /** The same plan for other cells, each measured once for as long as its own step says. */
    public Plan once(List<Settings> others) {
        return new Plan(name, others, dropped, 1, 1, null, null, warmup, warmupCap, seed, hosts, targets);
    }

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
