package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.studies.Study;
import rpcbench.analysis.studies.TimeoutPrediction;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** Callers that time out while their calls wait for a worker, measured and predicted. */
final class TimeoutReport implements StudyReport {
    private final List<CellStudy<TimeoutPrediction>> rows;

    TimeoutReport(Analysis analysis) {
        rows = CellStudy.of(analysis, Study.QUEUEING);
    }

    @Override
    public List<Headline> headlines() {
        List<CellStudy<TimeoutPrediction>> wasting = rows.stream()
                .filter(row -> row.study().measured().wasted() > 0.5)
                .toList();
        // A queue that outgrew the time-out teaches more than a time-out shorter than the call itself.
        return wasting.stream()
                .max(Comparator.comparing((CellStudy<TimeoutPrediction> row) ->
                                withLongerTimeout(row).isPresent())
                        .thenComparing(row -> row.cell()
                                        .settings()
                                        .get(Keys.TIMEOUT)
                                        .compareTo(row.cell()
                                                .settings()
                                                .get(Keys.WORKLOAD)
                                                .sleep())
                                > 0)
                        .thenComparingDouble(row -> row.study().measured().provider()))
                .map(example -> new Headline(
                        "What happens when the time-out is too short?",
                        "In %s most of the provider's work was wasted: it answered callers that had already given up."
                                .formatted(Text.share(wasting.size(), rows.size(), "cell")),
                        List.of(example(example), advice(example.cell().settings()), accuracy())))
                .stream()
                .toList();
    }

    @Override
    public List<Section> sections() {
        List<Table.Column<CellStudy<TimeoutPrediction>>> columns = new ArrayList<>(List.of(
                text("cell", CellStudy::label),
                text("all workers busy", row -> row.study().saturated() ? "yes" : "no")));
        BiConsumer<String, Function<TimeoutPrediction.Rates, String>> add = (name, figure) -> {
            columns.add(number(name, row -> figure.apply(row.study().measured())));
            columns.add(number("predicted", row -> figure.apply(row.study().predicted())));
        };
        add.accept("provider/s", rates -> Units.figure(rates.provider()));
        add.accept("ok/s", rates -> Units.figure(rates.ok()));
        add.accept("failed/s", rates -> Units.figure(rates.failed()));
        add.accept("wasted", rates -> Units.percent(rates.wasted()));
        return List.of(Section.of(
                Table.of(
                        "Measured and predicted",
                        "Wasted is the share of the provider's calls whose caller had given up. The prediction needs only callers, workers, service time and time-out.",
                        rows,
                        columns),
                new Chart.Bars(
                        "Work for callers that had given up",
                        "The cells in which the provider finished calls that had already timed out.",
                        "calls/s",
                        List.of("the provider finished", "callers got in time"),
                        rows.stream()
                                .filter(row -> row.study().measured().wasted() > 0)
                                .map(row -> new Chart.Bar(
                                        row.label(),
                                        List.of(
                                                row.study().measured().provider(),
                                                row.study().measured().ok())))
                                .toList())));
    }

    private String example(CellStudy<TimeoutPrediction> row) {
        return "With %s the provider finished %s calls/s, and callers got %s of them in time.%s"
                .formatted(
                        row.label(),
                        Units.figure(row.study().measured().provider()),
                        Units.figure(row.study().measured().ok()),
                        withLongerTimeout(row)
                                .map(other -> " With timeout=%s and nothing else changed, they got %s."
                                        .formatted(
                                                other.cell().settings().text(Keys.TIMEOUT),
                                                Units.figure(
                                                        other.study().measured().ok())))
                                .orElse(""));
    }

    /** The cell that differs only in its time-out, with the shortest one that wasted nothing. */
    private Optional<CellStudy<TimeoutPrediction>> withLongerTimeout(CellStudy<TimeoutPrediction> row) {
        Settings rest = row.cell().settings().only(key -> !key.equals(Keys.TIMEOUT));
        return rows.stream()
                .filter(other -> other.cell().isClean()
                        && other.cell()
                                .settings()
                                .only(key -> !key.equals(Keys.TIMEOUT))
                                .equals(rest))
                .min(Comparator.comparing(other -> other.cell().settings().get(Keys.TIMEOUT)));
    }

    private static String advice(Settings cell) {
        double callers = (double) cell.get(Keys.CONCURRENCY) * cell.get(Keys.CONSUMERS);
        double serviceMillis = 1e3 * Units.seconds(cell.get(Keys.WORKLOAD).sleep());
        return "Keep the time-out well above a call's time in the queue and the handler. That is the service time, multiplied by the callers for each worker: %s ms in this example."
                .formatted(Units.figure(serviceMillis * Math.max(1, callers / cell.get(Keys.WORKERS))));
    }

    private String accuracy() {
        return rows.stream()
                .filter(row -> row.study().saturated())
                .map(row -> Math.abs(row.study().error()))
                .max(Comparator.naturalOrder())
                .map(error ->
                        "Wherever all workers were busy, the provider's throughput was within %s of workers divided by service time."
                                .formatted(Text.atMost(error)))
                .orElse("");
    }
}
