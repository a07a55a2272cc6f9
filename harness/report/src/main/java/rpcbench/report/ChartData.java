package rpcbench.report;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Interval;
import rpcbench.analysis.studies.SoakTrend;
import rpcbench.model.Objective;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;
import rpcbench.wire.control.Sample;
import rpcbench.wire.settings.Key;
import rpcbench.wire.settings.Keys;

/** What the page's script draws. */
record ChartData(
        List<String> split,
        List<Load> loads,
        List<Cell> cells,
        List<Sweep> sweeps,
        @Nullable Curves capacity,
        List<StudyChart> studies) {
    static final List<String> SPLIT = List.of("HTTP hop", "pool wait", "connect", "wire and queue", "handler");

    private static final List<Key<?>> SWEPT = List.of(Keys.RATE, Keys.CONCURRENCY, Keys.CONSUMERS, Keys.PIPELINE);
    private static final int MAX_POINTS = 600;

    /** @param cells best first */
    record Load(String label, List<Integer> cells) {}

    /**
     * One cell.
     *
     * @param p99 only at a set rate, where it ranks the cells
     * @param tail pairs of percentile and milliseconds
     */
    record Cell(
            String label,
            boolean clean,
            Figure throughput,
            @Nullable Figure p99,
            List<List<Double>> tail,
            @Nullable List<Double> split,
            List<Point> warmup,
            List<Point> measured,
            List<Line> trends) {}

    record Figure(double value, @Nullable Interval interval) {}

    record Line(String label, boolean steady, List<List<Double>> points) {}

    /** @param bound the objective's, in milliseconds */
    record Curves(String axis, @Nullable Double bound, List<Curve> cells) {}

    record Curve(String label, double rate, List<CapacityReport.Step> steps) {}

    /** @param gc the percentage of that stretch for which a JVM was paused, the worst of the cell's */
    record Point(double seconds, double throughput, double gc) {}

    /** Cells that differ only in how much load they get. */
    record Sweep(String label, List<Step> steps) {}

    record Step(String label, double throughput, double p99) {}

    static ChartData of(Analysis analysis) {
        return new ChartData(
                SPLIT,
                analysis.contests().stream()
                        .map(contest -> new Load(
                                contest.label(),
                                contest.ranked().stream()
                                        .filter(CellResult::isMeasured)
                                        .map(CellResult::index)
                                        .toList()))
                        .filter(load -> !load.cells().isEmpty())
                        .toList(),
                analysis.cells().stream()
                        .map(cell -> cell(analysis.run(), cell))
                        .toList(),
                SWEPT.stream()
                        .filter(key -> analysis.capacities().isEmpty())
                        .flatMap(key -> sweeps(analysis, key))
                        .toList(),
                analysis.capacities().isEmpty() ? null : curves(analysis),
                StudyChart.of(analysis));
    }

    private static Curves curves(Analysis analysis) {
        CapacityReport report = new CapacityReport(analysis);
        return new Curves(
                report.latencyName(),
                report.latencyTerm().map(Objective.Term::bound).orElse(null),
                analysis.capacities().stream()
                        .sorted(Comparator.comparingDouble(cell -> -cell.rate()))
                        .map(cell -> new Curve(
                                analysis.cells().get(cell.cell()).label(),
                                cell.rate(),
                                report.found(cell).steps().stream()
                                        .filter(step -> step.rate() != null && step.latencyMs() != null)
                                        .toList()))
                        .toList());
    }

    private static Cell cell(Run run, CellResult cell) {
        long origin = run.header().started().toEpochMilli();
        List<Point> measured = cell.evidence().trials().stream()
                .filter(trial -> !run.header().isImported())
                .flatMap(trial -> points(trial, run.header().plan(), (trial.startMillis() - origin) / 1e3))
                .sorted(Comparator.comparingDouble(Point::seconds))
                .toList();
        int stride = measured.size() / MAX_POINTS + 1;
        return new Cell(
                cell.label(),
                cell.isClean(),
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
                        .filter(slice -> slice.cell() == cell.index())
                        .map(slice -> new Point((slice.endMillis() - origin) / 1e3, Math.round(slice.throughput()), 0))
                        .toList(),
                IntStream.range(0, measured.size())
                        .filter(index -> index % stride == 0)
                        .mapToObj(measured::get)
                        .toList(),
                SoakTrend.of(cell.evidence()).stream()
                        .map(trend ->
                                new Line((trend.figure() + " " + trend.unit()).strip(), trend.steady(), trend.points()))
                        .toList());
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

    private static Stream<Sweep> sweeps(Analysis analysis, Key<?> key) {
        CellLabels labels = new CellLabels(analysis.run().header().plan().cells());
        return analysis.cells().stream()
                .filter(cell -> cell.total().latencyMs() != null
                        && cell.total().latencyMs().p99() > 0
                        && cell.settings().asJson().get(key.name()) instanceof Number)
                .sorted(Comparator.comparingDouble(
                        cell -> Double.parseDouble(cell.settings().text(key))))
                .collect(Collectors.groupingBy(
                        cell -> cell.settings().only(other -> !other.equals(key)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .entrySet()
                .stream()
                .filter(sweep -> sweep.getValue().size() > 1)
                .map(sweep -> new Sweep(
                        labels.of(sweep.getKey()),
                        sweep.getValue().stream()
                                .map(cell -> new Step(
                                        key.name() + "=" + cell.settings().text(key),
                                        cell.total().throughput(),
                                        requireNonNull(cell.total().latencyMs()).p99()))
                                .toList()));
    }
}
