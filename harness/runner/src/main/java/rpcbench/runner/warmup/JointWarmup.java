package rpcbench.runner.warmup;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.Plan;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.schedule.TurnLength;
import rpcbench.runner.trial.ShortTurns;

/**
 * The first part of the warm-up of several JVMs. Most of that time is the compiler's, and on a small machine each JVM compiles
 * on one thread. So all the cells take short turns at a light load, and their compilers work side by side. A JVM that serves
 * several cells also sees all their code paths from the start, and has less to compile a second time.
 */
final class JointWarmup {
    /** A compiler forgets the methods that have not run for 50 ms, so each JVM must get its next turn soon. */
    private static final Duration TURN = Duration.ofMillis(4);

    private static final Duration ROUND = Duration.ofSeconds(2);

    /** Enough callers to reach the code that waits for a lock, and few enough to leave the cores to the compilers. */
    private static final int LIGHT_LOAD = 3;

    /** A cell moves on when its JVMs compile for less than this share of the round. */
    private static final double MOSTLY_COMPILED = 0.25;

    private final Plan plan;
    private final RunningJvms jvms;
    private final Map<String, Long> jitMillis;
    private final Consumer<String> progress;

    /** @param jitMillis each process's compile time so far, which this keeps up to date */
    JointWarmup(Plan plan, RunningJvms jvms, Map<String, Long> jitMillis, Consumer<String> progress) {
        this.plan = plan;
        this.jvms = jvms;
        this.jitMillis = jitMillis;
        this.progress = progress;
    }

    /** Returns the cells that it has warmed. A failure only ends this part: each cell's own warm-up then meets it and reports it. */
    Set<Integer> run(List<Integer> cells) {
        List<Integer> pending = thatCanTakeTurns(cells);
        if (pending.stream()
                        .flatMap(cell -> jvms.of(plan.cells().get(cell)).stream())
                        .distinct()
                        .count()
                < 2) {
            return Set.of();
        }
        RunClock clock = jvms.cluster().clock();
        long start = clock.nanos();
        Set<Integer> atFullLoad = new HashSet<>();
        Set<Integer> warmed = new HashSet<>();
        try {
            for (int round = 0; !pending.isEmpty() && clock.since(start).compareTo(plan.warmupCap()) < 0; round++) {
                if (round % 5 == 0) {
                    progress.accept("warming " + pending.size() + " cells together");
                }
                for (int cell : runRound(pending, atFullLoad, round)) {
                    if (!atFullLoad.add(cell)) {
                        warmed.add(cell);
                    }
                }
                pending.removeAll(warmed);
            }
        } catch (PeerException e) {
            LoggerFactory.getLogger(JointWarmup.class).debug("the cells go on warming one by one", e);
        }
        return warmed;
    }

    /** Returns the cells whose compilers were quiet enough. */
    private List<Integer> runRound(List<Integer> cells, Set<Integer> atFullLoad, int round) {
        RunClock clock = jvms.cluster().clock();
        long start = clock.nanos();
        List<Settings> loads = cells.stream()
                .map(cell -> atFullLoad.contains(cell) ? closedLoop(cell) : light(closedLoop(cell)))
                .toList();
        // With its lead-in and its last replies, a turn takes about twice its length.
        int passes = (int) Math.max(1, ROUND.dividedBy(TURN.multipliedBy(2L * Math.max(4, cells.size()))));
        ShortTurns.Outcome outcome = new ShortTurns(loads, jvms).run(TURN, passes, plan.seed() + round, false);
        double millis = Math.max(1, clock.since(start).toMillis());
        Map<String, Double> shares = new HashMap<>();
        outcome.jitMillis()
                .forEach((process, total) ->
                        shares.put(process, (total - jitMillis.getOrDefault(process, 0L)) / millis));
        jitMillis.putAll(outcome.jitMillis());
        return cells.stream()
                .filter(cell -> jvms.of(plan.cells().get(cell)).stream()
                        .allMatch(jvm -> shares.getOrDefault(jvm.name(), 0.0) < MOSTLY_COMPILED))
                .toList();
    }

    /** A user's own service never gets more load than the plan asks for, so it is not among them. */
    private List<Integer> thatCanTakeTurns(List<Integer> cells) {
        List<Integer> chosen = new ArrayList<>();
        for (int cell : cells) {
            Settings settings = plan.cells().get(cell);
            List<Settings> together = Stream.concat(chosen.stream(), Stream.of(cell))
                    .map(plan.cells()::get)
                    .toList();
            if (!settings.hasTarget()
                    && settings.get(Keys.CONSUMERS) == 1
                    && TurnLength.canKeepConnectionsOpen(settings)
                    && TurnLength.providersServeAllAtOnce(plan, together)
                    && jvms.failureOf(settings).isEmpty()) {
                chosen.add(cell);
            }
        }
        return chosen;
    }

    private Settings closedLoop(int cell) {
        return Warmup.loadOf(plan.cells().get(cell));
    }

    private static Settings light(Settings cell) {
        return cell.with(Keys.CONCURRENCY, Math.min(LIGHT_LOAD, cell.get(Keys.CONCURRENCY)))
                .with(Keys.DRIVER_THREADS, 1);
    }
}
