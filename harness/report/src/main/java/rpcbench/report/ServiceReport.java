package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.evidence.PoolUsage;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.analysis.studies.ServiceSummary;
import rpcbench.analysis.studies.Study;
import rpcbench.core.Units;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;

/** What a watched service used, and what its pools did. */
public final class ServiceReport implements StudyReport {
    private static final double KB = 1 << 10;
    private static final double MB = 1 << 20;

    private final List<CellStudy<ServiceSummary>> cells;
    private final boolean oneCell;

    /**
     * A pool from thread dumps or from metrics, as means.
     *
     * @param size absent for virtual threads
     * @param doing what most of its busy threads did; empty if that is not known
     */
    public record Pool(String name, @Nullable Long size, double busy, String doing) {}

    ServiceReport(Analysis analysis) {
        cells = CellStudy.of(analysis, Study.SERVICE);
        oneCell = analysis.cells().size() == 1;
    }

    /** In a chain, each is named with its tier. */
    public static List<Pool> pools(ServiceSummary service) {
        return service.tiers() == null
                ? pools("", service.threadPools(), service.meteredPools()).toList()
                : service.tiers().stream()
                        .flatMap(tier -> pools(tier.name() + " ", tier.threadPools(), tier.meteredPools()))
                        .toList();
    }

    private static Stream<Pool> pools(String prefix, List<PoolUsage> dumped, List<ServiceUsage.MeteredPool> metered) {
        return Stream.concat(
                dumped.stream()
                        .map(pool -> new Pool(
                                prefix + pool.name(),
                                pool.isVirtual() ? null : Math.round(pool.threads()),
                                pool.busy(),
                                pool.places().stream()
                                        .findFirst()
                                        .map(ServiceReport::doing)
                                        .orElse(""))),
                metered.stream()
                        .map(pool -> new Pool(
                                prefix + pool.name() + " (metrics)",
                                Math.round(pool.max()),
                                pool.busy(),
                                pool.waiting() == null ? "" : Units.figure(pool.waiting()) + " waiting for it")));
    }

    @Override
    public List<Section> sections() {
        return List.of(
                Section.of(callTimeTable(), callTimeCharts()),
                Section.of(usage(), usageCharts()),
                Section.of(tierTable()),
                Section.of(poolTable(), poolChart()));
    }

    private Table callTimeTable() {
        return Table.of(
                "Where a call's time goes",
                "The parts of a mean call, from where the thread dumps found its threads.",
                cells.stream()
                        .flatMap(row -> row.study().callTime().stream().map(part -> new CellStudy<>(row.cell(), part)))
                        .toList(),
                List.of(
                        text("cell", this::label),
                        text("tier", row -> row.study().tier()),
                        text("where", row -> row.study().what()),
                        number("ms", row -> Units.figure(row.study().millis()))));
    }

    private List<Chart.Bars> callTimeCharts() {
        return cells.stream()
                .map(row -> new Chart.Bars(
                        lineLabel(row, "The parts of a mean call"),
                        "",
                        "ms",
                        List.of("time"),
                        row.study().callTime().stream()
                                .map(part -> new Chart.Bar(part.tier() + ": " + part.what(), List.of(part.millis())))
                                .toList()))
                .toList();
    }

    private Table tierTable() {
        return Table.of(
                "The tiers' processes",
                "A tier's CPU time is divided by the calls of the load.",
                cells.stream()
                        .flatMap(row -> Stream.ofNullable(row.study().tiers())
                                .flatMap(List::stream)
                                .map(tier -> new CellStudy<>(row.cell(), tier)))
                        .toList(),
                List.of(
                        text("cell", this::label),
                        text("tier", row -> row.study().name()),
                        figure("CPU %", row -> row.study().cpuPercent(), 1),
                        figure("CPU \u00b5s a call", row -> row.study().cpuUsPerCall(), 1),
                        figure("GC pauses %", row -> row.study().gcPercent(), 1),
                        figure("resident MB", row -> row.study().residentBytes(), MB)));
    }

    private Table usage() {
        return Table.of(
                "The service's process",
                String.join(
                        " ",
                        Stream.concat(
                                        Stream.of(
                                                "A CPU of 100% is one core. Memory, threads and files are the highest seen."),
                                        cells.stream().flatMap(row -> row.study().notes().stream()))
                                .distinct()
                                .toList()),
                cells,
                List.of(
                        text("cell", this::label),
                        figure("CPU %", row -> row.cell().provider().cpuPercent(), 1),
                        figure(
                                "CPU \u00b5s a call",
                                row -> row.cell().provider().cpuUsPerCall(),
                                1),
                        figure("GC pauses %", row -> row.cell().provider().gcPercent(), 1),
                        figure(
                                "allocated KB a call",
                                row -> row.cell().provider().allocatedBytesPerCall(),
                                KB),
                        figure("compiler %", row -> row.study().compilerPercent(), 1),
                        figure("heap MB", row -> row.study().heapBytes(), MB),
                        figure("resident MB", row -> row.cell().provider().residentBytes(), MB),
                        number("threads", row -> count(row.study().threads())),
                        number("open files", row -> count(row.study().openFiles()))));
    }

    private Table poolTable() {
        return Table.of(
                "The service's pools",
                "Each figure is a mean over the thread dumps, or over the readings of the metrics.",
                cells.stream()
                        .flatMap(row -> pools(row.study()).stream().map(pool -> new CellStudy<>(row.cell(), pool)))
                        .toList(),
                List.of(
                        text("cell", this::label),
                        text("pool", row -> row.study().name()),
                        number("size", row -> count(row.study().size())),
                        number("busy", row -> Units.figure(row.study().busy())),
                        text("most often", row -> row.study().doing())));
    }

    private List<Chart> usageCharts() {
        return List.of(
                chart(
                        "The service's CPU",
                        "% of a core",
                        0.01,
                        true,
                        Map.of(
                                "all",
                                Figure.CPU_SECONDS,
                                "GC pauses",
                                Figure.GC_SECONDS,
                                "compiler",
                                Figure.JIT_SECONDS)),
                chart(
                        "The service's memory",
                        "MB",
                        MB,
                        false,
                        Map.of("resident", Figure.RESIDENT_BYTES, "heap", Figure.HEAP_BYTES)),
                chart(
                        "The service's threads and open files",
                        "count",
                        1,
                        false,
                        Map.of("threads", Figure.THREADS, "open files", Figure.OPEN_FILES)));
    }

    /** @param growth whether the figures are running totals, whose growth in a second is drawn */
    private Chart chart(String title, String axis, double unit, boolean growth, Map<String, Figure> figures) {
        List<Chart.Line> lines = new ArrayList<>();
        cells.forEach(row -> figures.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .forEach(figure -> lines.add(new Chart.Line(
                        lineLabel(row, figure.getKey()), points(lastWindow(row), figure.getValue(), unit, growth)))));
        return overTime(title, axis, lines);
    }

    private Chart poolChart() {
        Map<String, List<Chart.Point>> lines = new LinkedHashMap<>();
        for (CellStudy<ServiceSummary> row : cells) {
            ServiceWatch window = lastWindow(row);
            for (PoolUsage pool : row.study().threadPools()) {
                lines.put(
                        lineLabel(row, pool.name()),
                        window.threads().stream()
                                .map(dump -> new Chart.Point(
                                        dump.second(),
                                        dump.pools().stream()
                                                .filter(state -> state.name().equals(pool.name()))
                                                .mapToInt(PoolState::busyThreads)
                                                .sum()))
                                .toList());
            }
            window.gauges()
                    .forEach(gauge -> lines.computeIfAbsent(
                                    lineLabel(row, gauge.name() + " (metrics)"), first -> new ArrayList<>())
                            .add(new Chart.Point(gauge.second(), gauge.busy())));
        }
        return overTime(
                "Busy threads and connections",
                "busy",
                lines.entrySet().stream()
                        .map(line -> new Chart.Line(line.getKey(), line.getValue()))
                        .toList());
    }

    private Chart overTime(String title, String axis, List<Chart.Line> lines) {
        boolean several = cells.stream().anyMatch(row -> usageOf(row).windows().size() > 1);
        return new Chart.Lines(
                title,
                several ? "In the last trial of each cell." : "",
                Chart.Axis.linear("seconds"),
                Chart.Axis.linear(axis),
                lines);
    }

    private static List<Chart.Point> points(ServiceWatch window, Figure figure, double unit, boolean growth) {
        List<Chart.Point> points = new ArrayList<>();
        ServiceReading last = null;
        for (ServiceReading reading : window.readings()) {
            if (reading.get(figure).isEmpty()) {
                continue;
            }
            double value = reading.get(figure).orElseThrow();
            if (!growth) {
                points.add(new Chart.Point(reading.second(), value / unit));
            } else if (last != null && reading.second() - last.second() > 0.1) {
                double rate = (value - last.get(figure).orElseThrow()) / (reading.second() - last.second());
                points.add(new Chart.Point(reading.second(), Math.max(0, rate) / unit));
            }
            last = reading;
        }
        return points;
    }

    private static ServiceWatch lastWindow(CellStudy<ServiceSummary> row) {
        List<ServiceWatch> windows = usageOf(row).windows();
        return windows.get(windows.size() - 1);
    }

    private static ServiceUsage usageOf(CellStudy<ServiceSummary> row) {
        return row.cell().evidence().service().orElseThrow();
    }

    private static String doing(PoolUsage.Place place) {
        String verb = switch (place.activity()) {
            case RUNNING -> "running";
            case LOCK -> "waiting for a lock";
            case NETWORK -> place.port() == null ? "waiting for the network" : "waiting for port " + place.port();
            case WAITING ->
                place.pool() == null ? "waiting" : "waiting for " + place.pool().library();
        };
        return "%s %s in %s%s"
                .formatted(
                        Units.figure(place.threads()),
                        verb,
                        place.method(),
                        place.caller() == null ? "" : " from " + place.caller());
    }

    private String label(CellStudy<?> row) {
        return oneCell ? "" : row.label();
    }

    private String lineLabel(CellStudy<?> row, String name) {
        return oneCell ? name : row.label() + ": " + name;
    }

    private static String count(@Nullable Long value) {
        return value == null ? "" : Units.count(value);
    }

    private static <T> Table.Column<CellStudy<T>> figure(
            String heading, Function<CellStudy<T>, @Nullable Number> value, double unit) {
        return number(heading, row -> {
            Number known = value.apply(row);
            return known == null ? "" : Units.figure(known.doubleValue() / unit);
        });
    }
}
