package rpcbench.report;

import java.util.Map;
import java.util.function.BiConsumer;
import rpcbench.analysis.Analysis;
import rpcbench.core.Json;
import rpcbench.model.HostFacts;

/** Every form of a run's report. */
public final class Reports {
    public static final String PAGE = "report.html";

    private Reports() {}

    /** The text of each report file, by its name in the run folder. */
    public static Map<String, String> files(Analysis analysis) {
        return files(analysis, Document.of(analysis));
    }

    /** Hands over each file, and returns the text for a terminal. */
    public static String write(Analysis analysis, BiConsumer<String, String> files) {
        Document document = Document.of(analysis);
        files(analysis, document).forEach(files);
        return TerminalFormat.render(document);
    }

    private static Map<String, String> files(Analysis analysis, Document document) {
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
        return TerminalFormat.render(Document.of(analysis));
    }

    public static String describe(HostFacts host) {
        return Conditions.describe(host);
    }
}
