package rpcbench.runner;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rpcbench.model.LaunchRecord;
import rpcbench.model.plan.Plan;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** Warms the JVMs of a rig with slices of each cell's own load, in a closed loop and without sleeps. */
final class Warmup {
    private static final Duration SLICE = Duration.ofSeconds(1);

    private final Plan plan;
    private final RunningJvms rig;
    private final ParallelTasks tasks;
    private final Map<Integer, WarmupState> warmth = new HashMap<>();
    private final Map<Integer, Duration> spent = new HashMap<>();
    private final Map<String, Long> jitMillis = new HashMap<>();
    private final List<LaunchRecord.Slice> slices = new ArrayList<>();

    Warmup(Plan plan, RunningJvms rig, ParallelTasks tasks) {
        this.plan = plan;
        this.rig = rig;
        this.tasks = tasks;
    }

    /** Drives the cell for one slice at least, and on until the goal is reached or its time is spent. */
    void warm(int index, Predicate<WarmupState> goal, Consumer<LaunchRecord.Slice> onSlice) {
        Settings planned = plan.cells().get(index);
        // A user's running service never gets more load than the plan asks for.
        Settings cell = planned.hasTarget() ? planned : planned.with(Keys.RATE, Optional.empty());
        WarmupState state = warmth.computeIfAbsent(index, unseen -> new WarmupState(cell.get(Keys.CONCURRENCY)));
        Duration budget = Objects.requireNonNullElse(plan.warmup(), plan.warmupCap());
        boolean done = false;
        while (!done && spent.getOrDefault(index, Duration.ZERO).compareTo(budget) < 0) {
            boolean gently = plan.warmup() == null && state.compilerHasBacklog();
            LaunchRecord.Slice slice =
                    slice(index, gently ? cell.with(Keys.CONCURRENCY, 1).with(Keys.DRIVER_THREADS, 1) : cell);
            state.add(slice);
            slices.add(slice);
            onSlice.accept(slice);
            done = state.isHopeless() || (plan.warmup() == null && goal.test(state));
        }
    }

    List<LaunchRecord.Slice> slices() {
        return List.copyOf(slices);
    }

    Set<Integer> warmCells() {
        return warmth.entrySet().stream()
                .filter(cell -> cell.getValue().isWarm())
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private LaunchRecord.Slice slice(int index, Settings cell) {
        long start = System.nanoTime();
        TrialOutcome outcome =
                new Trial(cell, rig, tasks).rehearse(new LoadAmount(Duration.ZERO, SLICE, null, false, plan.seed()));
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        spent.merge(index, took, Duration::plus);
        long compiled = outcome.jitMillis().entrySet().stream()
                .mapToLong(jvm -> jvm.getValue() - jitMillis.getOrDefault(jvm.getKey(), 0L))
                .max()
                .orElseThrow();
        jitMillis.putAll(outcome.jitMillis());
        return new LaunchRecord.Slice(
                index,
                System.currentTimeMillis(),
                cell.get(Keys.CONCURRENCY),
                outcome.throughput(),
                (double) compiled / took.toMillis());
    }
}
