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
        document.answer().forEach(paragraph -> markdown.block(escape(paragraph)));
        document.snippets()
                .forEach((purpose, code) -> markdown.block(
                        "For " + purpose + ":\n\n" + code.indent(4).stripTrailing()));
        markdown.table(document.cells());
        markdown.block(list(document.notes().stream().map(MarkdownFormat::escape)));
        document.highlights().forEach(markdown::table);
        markdown.block(document.cases().isEmpty() ? "" : "## Findings");
        document.cases().forEach(markdown::findings);
        document.details().forEach(markdown::table);
        document.conditions().forEach(markdown::table);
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

    private void findings(Document.Case cell) {
        block("### " + escape(cell.label()));
        block(list(Stream.of(
                        cell.findings().stream().map(Text::finding).map(MarkdownFormat::escape),
                        Stream.of("No limit was found.").filter(none -> !cell.limitFound()),
                        cell.flameGraphs().stream().map(path -> "[Flame graph](" + path + ")"))
                .flatMap(lines -> lines)));
        cell.failures()
                .forEach(failure ->
                        block("A trial failed:\n\n" + failure.indent(4).stripTrailing()));
    }

    private void table(Table table) {
        block("## " + table.title());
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
