package rpcbench.report;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Interval;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.ResourceCost;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.analysis.decide.Rivals;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.process.control.Sample;

/** The figures of every cell, for the parts of the page that the reader steers: charts and the side-by-side table. */
record ChartData(List<String> split, List<Group> questions, List<Cell> cells) {
    private static final int MAX_POINTS = 600;

    /** @param cells the rivals of one question, best first */
    record Group(String label, List<Integer> cells) {}

    /**
     * One cell.
     *
     * @param chosen whether it is recommended
     * @param p99 only at a set rate, where it ranks the cells
     * @param tail pairs of percentile and milliseconds
     * @param conditions what was asked of it, each as a name and a value, for a picture that is saved
     * @param figures by name, for setting two cells side by side
     */
    record Cell(
            String label,
            boolean clean,
            boolean chosen,
            Figure throughput,
            @Nullable Figure p99,
            List<List<Double>> tail,
            @Nullable List<Double> split,
            List<Point> warmup,
            List<Point> measured,
            Settings settings,
            List<String> conditions,
            Map<String, Double> figures) {}

    record Figure(double value, @Nullable Interval interval) {
        Figure {
            interval = interval != null && Text.isInformative(interval) ? interval : null;
        }
    }

    /** @param gc the percentage of that stretch for which a JVM was paused, the worst of the cell's */
    record Point(double seconds, double throughput, double gc) {}

    static ChartData of(Analysis analysis) {
        Set<Integer> chosen =
                analysis.recommendations().stream().map(Recommendation::cell).collect(Collectors.toSet());
        return new ChartData(
                CellTables.TIME_SPLIT,
                analysis.questions().stream()
                        .map(question -> new Group(
                                question.label(),
                                question.ranked().stream()
                                        .filter(CellResult::isMeasured)
                                        .map(CellResult::index)
                                        .toList()))
                        .filter(group -> !group.cells().isEmpty())
                        .toList(),
                analysis.cells().stream()
                        .map(cell -> cell(analysis.run(), cell, chosen.contains(cell.index())))
                        .toList());
    }

    private static Cell cell(Run run, CellResult cell, boolean chosen) {
        long origin = run.header().started().toEpochMilli();
        List<Point> measured = cell.evidence().trials().stream()
                .filter(trial -> cell.evidence().traffic().stated().isEmpty())
                .flatMap(trial -> points(trial, run.header().plan(), (trial.startMillis() - origin) / 1e3))
                .sorted(Comparator.comparingDouble(Point::seconds))
                .toList();
        int stride = measured.size() / MAX_POINTS + 1;
        return new Cell(
                cell.label(),
                cell.isClean(),
                chosen,
                new Figure(cell.total().throughput(), cell.throughputInterval()),
                cell.settings().isOpenLoop() && cell.total().latencyMs() != null
                        ? new Figure(cell.total().latencyMs().p99(), cell.p99Interval())
                        : null,
                cell.tail().entrySet().stream()
                        .map(point -> List.of(point.getKey(), point.getValue()))
                        .toList(),
                cell.timeSplit() == null ? null : cell.timeSplit().parts(),
                run.launches().stream()
                        .flatMap(launch -> launch.warmup().stream())
                        .filter(window -> window.cell() == cell.index())
                        .map(window ->
                                new Point((window.endMillis() - origin) / 1e3, Math.round(window.throughput()), 0))
                        .toList(),
                IntStream.range(0, measured.size())
                        .filter(index -> index % stride == 0)
                        .mapToObj(measured::get)
                        .toList(),
                cell.settings(),
                conditions(cell.settings()),
                figures(cell));
    }

    private static List<String> conditions(Settings cell) {
        List<Key<?>> always = List.of(Keys.TARGET, Keys.WORKLOAD, Keys.PAYLOAD, Keys.CONCURRENCY, Keys.PATH);
        return cell.keys().stream()
                .filter(key -> (Rivals.isLoad(key) && !cell.text(key).equals(key.fallback()))
                        || (always.contains(key) && !cell.text(key).equals("none")))
                .map(key -> key.name() + " " + cell.text(key))
                .toList();
    }

    /** Only those that are known. */
    private static Map<String, Double> figures(CellResult cell) {
        Map<String, Double> figures = new LinkedHashMap<>();
        BiConsumer<String, @Nullable Number> add = (name, value) -> {
            if (value != null && Double.isFinite(value.doubleValue())) {
                figures.put(name, value.doubleValue());
            }
        };
        add.accept("calls/s", cell.total().throughput());
        Percentiles latency = cell.total().latencyMs();
        if (latency != null) {
            add.accept("p50 ms", latency.p50());
            add.accept("p95 ms", latency.p95());
            add.accept("p99 ms", latency.p99());
            add.accept("max ms", latency.max());
        }
        if (!cell.total().unknown().contains(Measurement.Figure.COUNTS)) {
            add.accept("failed requests", cell.allRequests().failed());
        }
        for (Role role : Role.values()) {
            ResourceCost cost = role == Role.PROVIDER ? cell.provider() : cell.consumer();
            if (cost != null) {
                add.accept(role + " CPU \u00b5s a call", cost.cpuUsPerCall());
                add.accept(role + " bytes allocated a call", cost.allocatedBytesPerCall());
                add.accept(role + " memory MB", cost.residentBytes() == null ? null : cost.residentBytes() >> 20);
            }
        }
        return figures;
    }

    /** A point for each second where the driver reports them, and otherwise one for the trial. */
    private static Stream<Point> points(TrialRecord trial, Plan plan, double startSeconds) {
        int ticks = trial.ticks().stream().mapToInt(List::size).min().orElse(0);
        if (ticks < 2) {
            return Stream.of(
                    new Point(startSeconds + trial.seconds(plan), trial.throughput(plan), gcPercent(trial, 0, 1)));
        }
        return IntStream.range(0, ticks)
                .mapToObj(index -> new Point(
                        startSeconds + trial.ticks().get(0).get(index).elapsedSeconds(),
                        trial.ticks().stream()
                                .map(own -> own.get(index))
                                .mapToDouble(tick -> tick.ok() / Math.max(1e-9, tick.seconds()))
                                .sum(),
                        gcPercent(trial, index, ticks)));
    }

    private static double gcPercent(TrialRecord trial, int part, int parts) {
        return trial.processes().stream()
                .map(ProcessRecord::window)
                .mapToDouble(window -> {
                    int first = (window.size() - 1) * part / parts;
                    Sample from = window.get(first);
                    Sample to = window.get(Math.max(first + 1, (window.size() - 1) * (part + 1) / parts));
                    return 1e8 * (to.jvm().gcMillis() - from.jvm().gcMillis()) / (to.atNanos() - from.atNanos());
                })
                .max()
                .orElse(0);
    }
}
