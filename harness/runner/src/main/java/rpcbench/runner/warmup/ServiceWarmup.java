package rpcbench.runner.warmup;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LaunchRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.ServiceCommand;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.trial.Trial;

/**
 * Warms several started services at the same time, each with its own load. Their compilers then work side by side, and all get the
 * same warm-up, so that none is measured warmer than another. Together they may use the time that the plan allows for all of them.
 */
final class ServiceWarmup {
    private static final Duration WINDOW = Duration.ofSeconds(2);

    /** A large application compiles a little for ever. After this long, a compiler that is nearly quiet is enough. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Plan plan;
    private final RunningJvms jvms;
    private final Measure measure;
    private final Consumer<List<LaunchRecord.Window>> ended;

    /** Runs one window of warm-up. It is called from several threads at once. */
    interface Measure {
        LaunchRecord.Window window(int cell, Settings load, Trial trial, Duration length);
    }

    ServiceWarmup(Plan plan, RunningJvms jvms, Measure measure, Consumer<List<LaunchRecord.Window>> ended) {
        this.plan = plan;
        this.jvms = jvms;
        this.measure = measure;
        this.ended = ended;
    }

    /** While a compiler has a backlog, more callers would only take its core. */
    static Settings oneCaller(Settings cell) {
        return cell.with(Keys.CONCURRENCY, 1).with(Keys.DRIVER_THREADS, 1);
    }

    /**
     * Takes one cell for each service, and says whether it became warm. With fewer than two services it does nothing.
     *
     * @param before how long these services have been warmed already
     */
    Map<Integer, Boolean> run(List<Integer> all, Duration before) {
        List<Integer> cells = oneForEachService(all);
        if (cells.size() < 2) {
            return Map.of();
        }
        List<Settings> full = cells.stream()
                .map(cell -> Warmup.loadOf(plan.cells().get(cell)))
                .toList();
        List<WarmupState> states = full.stream()
                .map(cell -> new WarmupState(cell.get(Keys.CONCURRENCY)))
                .toList();
        Duration limit =
                Objects.requireNonNullElse(plan.warmup(), plan.warmupCap().multipliedBy(cells.size()));
        Duration length = limit.compareTo(WINDOW) < 0 ? limit : WINDOW;
        RunClock clock = jvms.cluster().clock();
        long start = clock.nanos() - before.toNanos();
        Map<Integer, Boolean> warm = new HashMap<>();
        cells.forEach(cell -> warm.put(cell, false));
        boolean done = false;
        while (!done && clock.since(start).compareTo(limit) < 0) {
            boolean gently = plan.warmup() == null && states.stream().anyMatch(WarmupState::compilerHasBacklog);
            List<Settings> loads = full.stream()
                    .map(cell -> gently && !cell.isOpenLoop() ? oneCaller(cell) : cell)
                    .toList();
            List<LaunchRecord.Window> windows = Trial.together(
                    loads, jvms, (trial, index) -> measure.window(cells.get(index), loads.get(index), trial, length));
            ended.accept(windows);
            boolean patient = clock.since(start).compareTo(PATIENCE) < 0;
            done = plan.warmup() == null;
            for (int index = 0; index < cells.size(); index++) {
                WarmupState state = states.get(index);
                state.add(windows.get(index));
                boolean isWarm = warm.merge(
                        cells.get(index),
                        state.isWarm() || (!patient && state.staysMostlyCompiled()),
                        Boolean::logicalOr);
                done &= isWarm || state.onlyFails();
            }
        }
        return warm;
    }

    private List<Integer> oneForEachService(List<Integer> cells) {
        Set<List<RunningJvm>> seen = new HashSet<>();
        return cells.stream()
                .filter(index -> {
                    Settings cell = plan.cells().get(index);
                    return ServiceCommand.of(plan.targets(), cell).isPresent()
                            && jvms.failureOf(cell).isEmpty()
                            && seen.add(jvms.of(cell));
                })
                .toList();
    }
}
