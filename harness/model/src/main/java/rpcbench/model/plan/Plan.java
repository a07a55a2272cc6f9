package rpcbench.model.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/**
 * A plan with its matrix multiplied out and every default filled in.
 *
 * @param dropped why some combinations are not among the cells
 * @param forks in a race, the fewest that its finalists get
 * @param rounds for each fork; in a race, {@link #RACE_WINDOWS}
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
        Map<String, Target> targets,
        DecisionSpec decision,
        Goal goal) {
    public static final int MAX_CELLS = 256;

    /** The rounds of a plan that does not race and gives no number. */
    static final int DEFAULT_ROUNDS = 8;

    /** The unbroken windows that a race plans for each cell. */
    public static final int RACE_WINDOWS = 3;

    private static final Duration MIN_AUTO_BUDGET = Duration.ofMinutes(2);

    /** The same plan for other cells, each measured once for as long as its own step says. */
    public Plan once(List<Settings> others) {
        return new Plan(
                name,
                others,
                dropped,
                1,
                1,
                null,
                null,
                warmup,
                warmupCap,
                seed,
                hosts,
                targets,
                DecisionSpec.FIXED,
                goal);
    }

    public Plan withCells(List<Settings> changed) {
        return new Plan(
                name, changed, dropped, forks, rounds, duration, requests, warmup, warmupCap, seed, hosts, targets,
                decision, goal);
    }

    public Plan withTargets(Map<String, Target> changed) {
        return new Plan(
                name, cells, dropped, forks, rounds, duration, requests, warmup, warmupCap, seed, hosts, changed,
                decision, goal);
    }

    public Plan with(DecisionSpec changed) {
        return new Plan(
                name, cells, dropped, forks, rounds, duration, requests, warmup, warmupCap, seed, hosts, targets,
                changed, goal);
    }

    public Plan with(Goal changed) {
        return new Plan(
                name, cells, dropped, forks, rounds, duration, requests, warmup, warmupCap, seed, hosts, targets,
                decision, changed);
    }

    public Plan withRounds(int changed) {
        return new Plan(
                name, cells, dropped, forks, changed, duration, requests, warmup, warmupCap, seed, hosts, targets,
                decision, goal);
    }

    /** Each window has a length or a number of requests. */
    public Plan withWindow(@Nullable Duration length, @Nullable Integer count) {
        return new Plan(
                name, cells, dropped, forks, rounds, length, count, warmup, warmupCap, seed, hosts, targets, decision,
                goal);
    }

    /** How many processes a cell starts on the providers' hosts: its providers, or the one service that it launches. */
    public int providersOf(Settings cell) {
        return ServiceCommand.of(targets, cell).isPresent() ? 1 : cell.providers();
    }

    /** The most time that a race spends measuring. By default, what fixed rounds would take, and at least two minutes. */
    public Duration budget() {
        Duration given = decision.budget();
        if (given != null) {
            return given;
        }
        Duration fixed = cells.stream()
                .map(cell -> Timing.of(this, cell).expected())
                .reduce(Duration.ZERO, Duration::plus)
                .multipliedBy((long) DEFAULT_ROUNDS * forks);
        return Duration.ofSeconds(Math.max(MIN_AUTO_BUDGET.toSeconds(), fixed.toSeconds()));
    }

    /** In a race a cell can get more. */
    public int trialsPerCell() {
        return decision.race() ? rounds : forks * rounds;
    }

    /** The order of one round, which only the seed decides. */
    public <T> List<T> shuffled(List<T> items, int fork, int round) {
        List<T> order = new ArrayList<>(items);
        Collections.shuffle(order, new Random(new SplittableRandom(seed + 1_000_003L * fork + round).nextLong()));
        return order;
    }

    /** A load that is a number of requests, or of rows, sends exactly those, and so gets no extra windows. */
    public boolean sendsExactCount(Settings cell) {
        return requests != null
                || cell.get(Keys.TARGET)
                        .map(targets::get)
                        .filter(target -> target.is(TargetKey.CSV_ONCE))
                        .isPresent();
    }
}
