package rpcbench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.core.Json;

/** A report as one page that needs nothing else. The template escapes all text; the charts get theirs as an attribute. */
final class HtmlFormat {
    private static final String CHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

    private HtmlFormat() {}

    static String render(Document document, ChartData charts) {
        StringOutput page = new StringOutput();
        TemplateEngine.createPrecompiled(ContentType.Html)
                .render(
                        "report.jte",
                        Map.<String, Object>of(
                                "document",
                                document,
                                "charts",
                                Json.MAPPER.writeValueAsString(charts),
                                "style",
                                resource("report.css"),
                                "script",
                                Stream.of(CHARTS, "charts.js", "tables.js", "report.js")
                                        .map(HtmlFormat::resource)
                                        .collect(Collectors.joining("\n"))),
                        page);
        return page.toString();
    }

    static String resource(String name) {
        try (InputStream in = requireNonNull(HtmlFormat.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
