package rpcbench.report;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.studies.Studies;
import rpcbench.analysis.studies.Study;

/**
 * The main figure of one study, as bars.
 *
 * @param id of the page's section
 * @param series what each of a row's values is
 */
record StudyChart(String id, String axis, List<String> series, List<Row> rows) {
    record Row(String label, List<Double> values) {}

    /** Only those that the run has. */
    static List<StudyChart> of(Analysis analysis) {
        Map<String, Studies> cells = new LinkedHashMap<>();
        analysis.cells().forEach(cell -> cells.put(cell.label(), cell.studies()));
        return Stream.of(
                        new StudyChart(
                                "idle",
                                "KB",
                                List.of("all", "heap"),
                                rows(
                                        cells,
                                        Study.IDLE_CONNECTIONS,
                                        study -> study.bytesEach() == null
                                                ? List.of()
                                                : List.of(
                                                        study.bytesEach() / 1024,
                                                        requireNonNull(study.heapBytesEach()) / 1024))),
                        new StudyChart(
                                "slow",
                                "calls",
                                List.of("held up"),
                                rows(cells, Study.SLOW_TAIL, study -> List.of(study.heldUpBySlowCall()))),
                        new StudyChart(
                                "restart",
                                "calls",
                                List.of("failed in all", "once it was back"),
                                rows(
                                        cells,
                                        Study.RECOVERY,
                                        study -> study.recovered()
                                                ? List.of(study.failed(), study.failedAfterReady())
                                                : List.of())),
                        new StudyChart(
                                "wasted",
                                "calls/s",
                                List.of("the provider finished", "callers got in time"),
                                rows(
                                        cells,
                                        Study.QUEUEING,
                                        study -> study.measured().wasted() > 0
                                                ? List.of(
                                                        study.measured().provider(),
                                                        study.measured().ok())
                                                : List.of())))
                .filter(chart -> !chart.rows().isEmpty())
                .toList();
    }

    /** @param values empty to leave a cell out */
    private static <T> List<Row> rows(Map<String, Studies> cells, Study<T> which, Function<T, List<Double>> values) {
        return cells.entrySet().stream()
                .flatMap(cell ->
                        cell.getValue().get(which).stream().map(study -> new Row(cell.getKey(), values.apply(study))))
                .filter(row -> !row.values().isEmpty())
                .sorted(Comparator.comparingDouble(row -> row.values().get(0)))
                .toList();
    }
}
