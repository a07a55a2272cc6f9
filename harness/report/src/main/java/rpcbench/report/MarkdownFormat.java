package rpcbench.report;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A report as Markdown. */
final class MarkdownFormat {
    private final StringBuilder out = new StringBuilder();

    private MarkdownFormat() {}

    static String render(Document document) {
        MarkdownFormat markdown = new MarkdownFormat();
        markdown.block("# " + escape(document.title()));
        markdown.block(escape(document.brief()) + ".");
        document.headlines().forEach(markdown::headline);
        document.cautions().forEach(caution -> markdown.block(escape(caution)));
        document.leading().forEach(markdown::section);
        markdown.table(document.cells());
        markdown.block(list(document.notes().stream().map(MarkdownFormat::escape)));
        document.following().forEach(markdown::section);
        markdown.findings(document);
        document.details().forEach(markdown::table);
        markdown.table(document.glossary().table());
        return markdown.out.toString().stripTrailing() + "\n";
    }

    static String render(Gate gate) {
        MarkdownFormat markdown = new MarkdownFormat();
        markdown.block("**rpcbench " + gate.name() + ": " + gate.verdict() + ".** " + escape(gate.headline()));
        markdown.block(list(gate.notes().stream().map(MarkdownFormat::escape)));
        if (!gate.table().rows().isEmpty()) {
            markdown.table(gate.table());
        }
        return markdown.out.toString().stripTrailing() + "\n";
    }

    private void headline(Headline headline) {
        block("## " + escape(headline.question()));
        block("**" + escape(headline.statement()) + "**");
        block(list(headline.details().stream().map(MarkdownFormat::escape)));
        headline.tables().forEach(this::rows);
        headline.snippets().forEach((purpose, code) -> code("Settings for " + purpose, code));
    }

    private void findings(Document document) {
        if (!document.findings().isEmpty()
                || !document.failures().isEmpty()
                || !document.flameGraphs().isEmpty()) {
            block("## Findings");
        }
        document.failures().forEach(failure -> code("A trial of " + failure.cell() + " failed", failure.text()));
        block(list(document.flameGraphs().stream()
                .map(graph -> "[Flame graph of " + escape(graph.cell()) + "](" + graph.text() + ")")));
        for (FindingGroup group : document.findings()) {
            block("### " + group.id());
            block("A %s, %s. %s"
                    .formatted(group.kind(), group.where(), escape(group.meaning()))
                    .strip());
            block(list(group.cases().stream().map(each -> escape(each.example() + " Advice: " + each.advice() + "."))));
        }
    }

    private void code(String caption, String code) {
        block(escape(caption) + ":\n\n" + code.indent(4).stripTrailing());
    }

    private void section(Section section) {
        if (!section.table().rows().isEmpty()) {
            table(section.table());
        }
    }

    private void table(Table table) {
        block("## " + escape(table.title()));
        rows(table);
    }

    private void rows(Table table) {
        String rule = IntStream.range(0, table.heading().size())
                .mapToObj(column -> table.numeric().contains(column) ? "---:" : "---")
                .collect(Collectors.joining(" | ", "| ", " |"));
        block(Stream.concat(
                        Stream.of(row(table.heading()), rule),
                        table.rows().stream().map(MarkdownFormat::row))
                .collect(Collectors.joining("\n")));
        block(escape(table.note()));
    }

    private void block(String text) {
        if (!text.isEmpty()) {
            out.append(text).append("\n\n");
        }
    }

    private static String list(Stream<String> items) {
        return items.map(item -> "- " + item).collect(Collectors.joining("\n"));
    }

    private static String row(List<String> cells) {
        return cells.stream().map(MarkdownFormat::escape).collect(Collectors.joining(" | ", "| ", " |"));
    }

    private static String escape(String text) {
        return text.replaceAll("[\\\\`*_\\[\\]|~#]", "\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replaceAll("\\p{Cntrl}", " ");
    }
}
