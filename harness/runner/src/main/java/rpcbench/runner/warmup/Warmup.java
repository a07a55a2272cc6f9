package rpcbench.runner.warmup;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rpcbench.model.LaunchRecord;
import rpcbench.model.plan.Plan;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialOutcome;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** Warms running JVMs with short stretches of each cell's own load, in a closed loop and without sleeps. */
public final class Warmup {
    private static final Duration SLICE = Duration.ofSeconds(1);
    private static final Duration REPORT_INTERVAL = Duration.ofSeconds(10);

    private final Plan plan;
    private final RunningJvms jvms;
    private final RunClock clock;
    private final BiConsumer<Integer, String> progress;
    private final Map<Integer, WarmupState> states = new HashMap<>();
    private final Map<Integer, Duration> spent = new HashMap<>();
    private final Map<String, Long> jitMillis = new HashMap<>();
    private final NewPages newPages = new NewPages();
    private final List<LaunchRecord.Slice> slices = new ArrayList<>();
    private int reportedCell = -1;
    private long reportedNanos;

    /** The last argument is told now and then how a cell is doing. */
    public Warmup(Plan plan, RunningJvms jvms, BiConsumer<Integer, String> progress) {
        this.plan = plan;
        this.jvms = jvms;
        this.progress = progress;
        clock = jvms.cluster().clock();
    }

    /** Warms the cells. The second argument runs some work of one cell, unless that cell has failed, and handles its failure. */
    public void run(List<Integer> cells, BiConsumer<Integer, Runnable> attempt) {
        // Small payloads go first, since the compiler counts calls. A later cell's code paths can make a shared JVM
        // throw
        // compiled code away, so no cell is judged warm before all have run.
        List<Integer> smallFirst = cells.stream()
                .sorted(Comparator.comparing(cell -> plan.cells().get(cell).get(Keys.PAYLOAD)))
                .toList();
        smallFirst.forEach(cell -> attempt.accept(cell, () -> warm(cell, WarmupState::isMostlyCompiled)));
        smallFirst.forEach(cell -> attempt.accept(cell, () -> warm(cell, WarmupState::isWarm)));
    }

    public List<LaunchRecord.Slice> slices() {
        return List.copyOf(slices);
    }

    public Set<Integer> warmCells() {
        return states.entrySet().stream()
                .filter(cell -> cell.getValue().isWarm())
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Drives the cell for one slice at least, and on until the goal is reached or its time is spent. */
    private void warm(int index, Predicate<WarmupState> goal) {
        Settings planned = plan.cells().get(index);
        // A user's running service never gets more load than the plan asks for.
        Settings cell = planned.hasTarget() ? planned : planned.with(Keys.RATE, Optional.empty());
        WarmupState state = states.computeIfAbsent(index, unseen -> new WarmupState(cell.get(Keys.CONCURRENCY)));
        Duration budget = Objects.requireNonNullElse(plan.warmup(), plan.warmupCap());
        boolean done = false;
        while (!done && spent.getOrDefault(index, Duration.ZERO).compareTo(budget) < 0) {
            boolean gently = plan.warmup() == null && state.compilerHasBacklog();
            LaunchRecord.Slice slice =
                    slice(index, gently ? cell.with(Keys.CONCURRENCY, 1).with(Keys.DRIVER_THREADS, 1) : cell);
            state.add(slice);
            slices.add(slice);
            report(slice);
            done = state.onlyFails() || (plan.warmup() == null && goal.test(state));
        }
    }

    private LaunchRecord.Slice slice(int index, Settings cell) {
        long start = clock.nanos();
        TrialOutcome outcome =
                new Trial(cell, jvms).run(LoadAmount.window(SLICE, plan.seed()).withoutSleeps());
        Duration took = clock.since(start);
        spent.merge(index, took, Duration::plus);
        long compiled = outcome.jitMillis().entrySet().stream()
                .mapToLong(jvm -> jvm.getValue() - jitMillis.getOrDefault(jvm.getKey(), 0L))
                .max()
                .orElseThrow();
        jitMillis.putAll(outcome.jitMillis());
        return new LaunchRecord.Slice(
                index,
                clock.epochMillis(),
                cell.get(Keys.CONCURRENCY),
                outcome.throughput(),
                (double) compiled / took.toMillis(),
                newPages.perSecond(outcome.processes()));
    }

    private void report(LaunchRecord.Slice slice) {
        if (slice.cell() != reportedCell || clock.since(reportedNanos).compareTo(REPORT_INTERVAL) > 0) {
            reportedCell = slice.cell();
            reportedNanos = clock.nanos();
            progress.accept(
                    slice.cell(),
                    "%s/s, compiler %s busy"
                            .formatted(Units.figure(slice.throughput()), Units.percent(Math.min(1, slice.jitShare()))));
        }
    }
}
