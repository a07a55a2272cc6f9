package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.studies.SoakTrend;
import rpcbench.analysis.studies.Study;
import rpcbench.core.Units;

/** How memory, threads, descriptors, throughput and latency moved over a long trial. */
final class SoakReport implements StudyReport {
    private static final double SUSPECT_MEGABYTES = 32;

    private final Analysis analysis;
    private final List<CellStudy<SoakTrend>> rows;

    SoakReport(Analysis analysis) {
        this.analysis = analysis;
        rows = CellStudy.of(analysis, Study.TRENDS).stream()
                .flatMap(row -> row.study().stream().map(trend -> new CellStudy<>(row.cell(), trend)))
                .toList();
    }

    /** A comparison that merely has long trials opens with its choice, unless something got worse. */
    @Override
    public List<Headline> headlines() {
        List<CellStudy<SoakTrend>> worsening =
                rows.stream().filter(row -> row.study().worsening()).toList();
        List<CellStudy<SoakTrend>> suspects =
                rows.stream().filter(row -> isSuspect(row.study())).toList();
        if (rows.isEmpty()
                || (worsening.isEmpty()
                        && suspects.isEmpty()
                        && !analysis.recommendations().isEmpty())) {
            return List.of();
        }
        long seconds = Math.round(rows.stream()
                .flatMap(row -> row.cell().evidence().trials().stream())
                .mapToDouble(trial -> trial.drivers().get(0).seconds())
                .max()
                .orElseThrow());
        String length =
                seconds < 120 ? Units.plural(seconds, "second") : Units.plural(Math.round(seconds / 60.0), "minute");
        String question = "Does anything leak or slow down in " + length + " of load?";
        String carried =
                analysis.cells().size() == 1 ? Answer.result(analysis.cells().get(0)) : "";
        if (worsening.isEmpty() && !suspects.isEmpty()) {
            return List.of(new Headline(
                    question,
                    "Possibly: "
                            + Text.allOf(suspects.stream().map(this::change).toList()) + ".",
                    List.of(
                            "This run cannot tell whether that is a leak. Run it for longer, and let it finish.",
                            carried)));
        } else if (worsening.isEmpty()) {
            return List.of(new Headline(
                    question,
                    "No leak and no slowdown was seen.",
                    List.of(
                            "None of these kept getting worse: "
                                    + String.join(
                                            ", ",
                                            rows.stream()
                                                    .map(row -> row.study().figure())
                                                    .distinct()
                                                    .toList())
                                    + ". A slow leak needs a longer run to show.",
                            carried)));
        }
        return List.of(new Headline(
                question,
                "Yes: " + change(worsening.get(0)) + ".",
                List.of(
                        worsening.size() == 1
                                ? ""
                                : "Also, "
                                        + Text.allOf(worsening.stream()
                                                .skip(1)
                                                .map(this::change)
                                                .toList()) + ".",
                        carried)));
    }

    @Override
    public List<Section> sections() {
        Map<String, List<CellStudy<SoakTrend>>> byFigure = rows.stream()
                .collect(Collectors.groupingBy(row -> name(row.study()), LinkedHashMap::new, Collectors.toList()));
        return List.of(Section.of(
                Table.of(
                        "Trends",
                        "Start and end are the medians of the first and the last sixth of the trial.",
                        rows,
                        List.of(
                                text("cell", row -> analysis.cells().size() == 1 ? "" : row.label()),
                                text("figure", row -> name(row.study())),
                                number("start", row -> Units.figure(row.study().start())),
                                number("end", row -> Units.figure(row.study().end())),
                                text(
                                        "kept getting worse",
                                        row -> row.study().worsening()
                                                ? "YES"
                                                : isSuspect(row.study()) ? "possibly" : "no"),
                                number(
                                        "change in an hour at that pace",
                                        row -> row.study().worsening()
                                                ? Units.figure(row.study().perHour())
                                                : ""))),
                byFigure.entrySet().stream()
                        .map(figure -> new Chart.Lines(
                                figure.getKey(),
                                "",
                                Chart.Axis.linear("seconds"),
                                Chart.Axis.linear(
                                        figure.getValue().get(0).study().unit()),
                                figure.getValue().stream().map(SoakReport::line).toList()))
                        .toList()));
    }

    private String change(CellStudy<SoakTrend> row) {
        SoakTrend trend = row.study();
        return "%s %s from %s to %s%s"
                .formatted(
                        trend.figure(),
                        !trend.worsening() ? "rose" : trend.end() > trend.start() ? "kept growing" : "kept falling",
                        Units.figure(trend.start()),
                        (Units.figure(trend.end()) + " " + trend.unit()).strip(),
                        analysis.cells().size() == 1 ? "" : " with " + row.label());
    }

    /** A heap that rose in a few large steps has not kept growing, but must not pass for a healthy one either. */
    private static boolean isSuspect(SoakTrend trend) {
        boolean doubled = trend.unit().equals("MB")
                && trend.end() >= 2 * trend.start()
                && trend.end() - trend.start() >= SUSPECT_MEGABYTES;
        return !trend.worsening() && (trend.unconfirmed() || doubled);
    }

    private static String name(SoakTrend trend) {
        return trend.figure() + (trend.unit().isEmpty() ? "" : ", " + trend.unit());
    }

    private static Chart.Line line(CellStudy<SoakTrend> row) {
        return new Chart.Line(
                row.label(),
                row.study().points().stream()
                        .map(point -> new Chart.Point(point.get(0), point.get(1)))
                        .toList());
    }
}
