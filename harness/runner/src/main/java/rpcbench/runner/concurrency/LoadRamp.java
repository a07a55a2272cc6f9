package rpcbench.runner.concurrency;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import rpcbench.analysis.concurrency.LoadLevels;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.Units;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.Driver;
import rpcbench.model.LoadChoice;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialOutcome;

/**
 * Settles {@code concurrency: auto} for rivals in a closed loop: it doubles their callers until none of them gains. The number
 * goes into the stored plan, so later forks and a resumed run find nothing left to choose.
 */
public final class LoadRamp {
    private static final double SHORTEST_SECONDS = 1.5;
    private static final double LONGEST_SECONDS = 20;

    /** A window holds this many calls of each caller, after a lead-in in which the queues fill. */
    private static final int CALLS_IN_A_WINDOW = 8;

    private static final int LEAD_INS_IN_A_WINDOW = 4;

    /** How often a load is measured before a lighter one is preferred to it. */
    private static final int WINDOWS_IN_DOUBT = 4;

    /** For the files that a driver needs beside its connections. */
    private static final int SPARE_FILES = 512;

    private final StepContext launch;
    private final RunRecords records;
    private final Consumer<String> progress;
    private final BiConsumer<Integer, Runnable> attempt;
    private final Map<Integer, Double> latencySeconds = new HashMap<>();

    /** @param attempt runs some work of one cell, unless that cell has failed, and handles its failure */
    public LoadRamp(StepContext launch, Consumer<String> progress, BiConsumer<Integer, Runnable> attempt) {
        this.launch = launch;
        this.progress = progress;
        this.attempt = attempt;
        records = launch.records();
    }

    /** Chooses for the rivals of these cells too, whether their processes are running or not. */
    public void run(List<Integer> running) {
        for (Rivals rivals : Rivals.of(records.plan())) {
            List<Integer> unchosen = rivals.cells().stream()
                    .filter(cell -> Concurrency.isUnchosen(settings(cell)))
                    .toList();
            List<Integer> present = unchosen.stream().filter(running::contains).toList();
            if (present.isEmpty()) {
                continue;
            }
            int start = Concurrency.atStart(settings(present.get(0)));
            if (rivals.cells().size() == 1
                    || present.stream().map(this::settings).anyMatch(records.plan()::sendsExactCount)) {
                records.save(new LoadChoice(unchosen, start, List.of()));
                continue;
            }
            List<LoadChoice.Level> levels = ramp(present, start);
            if (!levels.isEmpty()) {
                int chosen = new LoadLevels(levels).chosen();
                records.save(new LoadChoice(unchosen, chosen, levels));
                progress.accept("comparing at " + Units.plural(chosen, "caller"));
            }
        }
    }

    private List<LoadChoice.Level> ramp(List<Integer> cells, int start) {
        Settings first = settings(cells.get(0));
        long files = launch.jvms().drivers(first).stream()
                .mapToLong(host -> host.facts().maxOpenFiles())
                .min()
                .orElseThrow();
        long most = Math.max(start, Math.min(Concurrency.most(first), files - SPARE_FILES));
        NavigableMap<Integer, List<LoadChoice.Reading>> readings = new TreeMap<>();
        Map<Integer, Integer> windows = new HashMap<>();
        List<LoadChoice.Level> levels = List.of();
        Optional<Integer> next = Optional.of(start);
        while (next.isPresent()) {
            int callers = next.get();
            List<LoadChoice.Reading> measured = measure(cells, callers);
            if (measured.isEmpty()) {
                break;
            }
            progress.accept("%s carry %s"
                    .formatted(
                            Units.plural(callers, "caller"),
                            measured.stream()
                                    .map(each ->
                                            Units.figure(each.throughput()) + "/s on " + records.label(each.cell()))
                                    .collect(Collectors.joining(", "))));
            readings.computeIfAbsent(callers, unseen -> new ArrayList<>()).addAll(measured);
            windows.merge(callers, 1, Integer::sum);
            levels = readings.entrySet().stream()
                    .map(level -> mean(level.getKey(), level.getValue()))
                    .toList();
            LoadLevels soFar = new LoadLevels(levels);
            next = Optional.of(2 * readings.lastKey())
                    .filter(doubled -> doubled <= most && soFar.isRising())
                    .or(() -> soFar.toRepeat().stream()
                            .filter(level -> windows.getOrDefault(level, 0) < WINDOWS_IN_DOUBT)
                            .min(Comparator.comparingInt(level -> windows.getOrDefault(level, 0))));
        }
        return levels;
    }

    private static LoadChoice.Level mean(int callers, List<LoadChoice.Reading> readings) {
        Map<Integer, List<LoadChoice.Reading>> byCell = readings.stream()
                .collect(Collectors.groupingBy(LoadChoice.Reading::cell, TreeMap::new, Collectors.toList()));
        return new LoadChoice.Level(
                callers,
                byCell.entrySet().stream()
                        .map(cell -> new LoadChoice.Reading(
                                cell.getKey(),
                                cell.getValue().stream()
                                        .collect(Collectors.averagingDouble(LoadChoice.Reading::throughput)),
                                cell.getValue().stream()
                                        .collect(Collectors.averagingDouble(LoadChoice.Reading::failedShare))))
                        .toList());
    }

    private List<LoadChoice.Reading> measure(List<Integer> cells, int callers) {
        List<LoadChoice.Reading> readings = new ArrayList<>();
        for (int cell : records.plan().shuffled(cells, 0, callers)) {
            attempt.accept(cell, () -> {
                double planned = windowSeconds(cell);
                LoadChoice.Reading reading = window(cell, callers);
                // Calls that turn out to be slow get a second window, which is long enough for them.
                readings.add(windowSeconds(cell) > 3 * planned ? window(cell, callers) : reading);
            });
        }
        readings.sort(Comparator.comparingInt(LoadChoice.Reading::cell));
        return readings;
    }

    private LoadChoice.Reading window(int cell, int callers) {
        Settings settings = settings(cell).with(Keys.CONCURRENCY, callers);
        Duration window = Duration.ofMillis(Math.round(1000 * windowSeconds(cell)));
        TrialOutcome outcome = new Trial(settings, launch.jvms())
                .run(new LoadAmount(
                        window.dividedBy(LEAD_INS_IN_A_WINDOW),
                        window,
                        null,
                        true,
                        records.plan().seed()));
        Cluster cluster = launch.jvms().cluster();
        cluster.throwIfLoadStopped();
        if (outcome.timedOut()) {
            // The service may still be working on the calls that were given up.
            cluster.clock().sleep(settings.driverTimeout());
        }
        Traffic traffic = new Traffic(
                outcome.outputs().stream().map(Driver.Output::result).toList(), Units.seconds(window));
        latencySeconds.put(cell, traffic.latency().getMean() / 1e9);
        return new LoadChoice.Reading(
                cell, outcome.throughput(), traffic.requests().failedShare());
    }

    private double windowSeconds(int cell) {
        return Math.max(
                SHORTEST_SECONDS,
                Math.min(LONGEST_SECONDS, CALLS_IN_A_WINDOW * latencySeconds.getOrDefault(cell, 0.0)));
    }

    private Settings settings(int cell) {
        return records.plan().cells().get(cell);
    }
}
