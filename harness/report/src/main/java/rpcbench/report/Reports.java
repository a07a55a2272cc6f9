package rpcbench.report;

import java.util.Map;
import rpcbench.analysis.Analysis;
import rpcbench.model.HostFacts;
import rpcbench.wire.Json;

/** Every form of a run's report. */
public final class Reports {
    public static final String PAGE = "report.html";

    private Reports() {}

    /** The text of each report file, by its name in the run folder. */
    public static Map<String, String> files(Analysis analysis) {
        Document document = Document.of(analysis);
        SummaryJson summary = SummaryJson.of(analysis, document);
        return Map.of(
                PAGE,
                HtmlFormat.render(document, ChartData.of(analysis)),
                "report.md",
                MarkdownFormat.render(document),
                "summary.json",
                Json.pretty(summary),
                "summary.csv",
                CsvFormat.render(summary));
    }

    public static String terminal(Analysis analysis) {
        return TerminalFormat.render(analysis);
    }

    public static String describe(HostFacts host) {
        return Conditions.describe(host);
    }
}
