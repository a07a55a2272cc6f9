package rpcbench.report;

import java.util.List;
import java.util.Map;
import rpcbench.core.Json;
import rpcbench.model.HostFacts;

/** Every form of a run's report. */
public final class Reports {
    public static final String PAGE = "report.html";

    /** The version of every JSON result. Their fields are a promise to other programs: add to them, and change none. */
    public static final int JSON_FORMAT = 1;

    private Reports() {}

    /** The text of each report file, by its name in the run folder. */
    public static Map<String, String> files(GoalReport report) {
        Document document = Document.of(report);
        SummaryJson summary = SummaryJson.of(report, document);
        return Map.of(
                PAGE,
                HtmlFormat.render(document, ChartData.of(report.analysis())),
                "report.md",
                MarkdownFormat.render(document),
                "summary.json",
                Json.pretty(summary),
                "summary.csv",
                CsvFormat.render(summary));
    }

    public static String terminal(GoalReport report) {
        return TerminalFormat.render(Document.of(report));
    }

    static String summaryJson(GoalReport report) {
        return Json.pretty(SummaryJson.of(report, Document.of(report)));
    }

    /** The answers that the report opens with. There is at least one. */
    public static List<Headline> headlines(GoalReport report) {
        return Document.headlines(report.analysis(), report.studies());
    }

    public static String describe(HostFacts host) {
        return Conditions.describe(host);
    }
}
