package rpcbench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import rpcbench.analysis.findings.FindingId;

/** A report as aligned plain text: the tables that matter at a glance, the faults, and the answer last. */
final class TerminalFormat {
    private static final int PROSE_WIDTH = 110;

    private TerminalFormat() {}

    static String render(Document document) {
        List<String> blocks = new ArrayList<>(List.of("\n" + document.title() + ": " + document.brief()));
        Stream.concat(Stream.of(document.cells()), document.highlights().stream())
                .map(TerminalFormat::table)
                .forEach(blocks::add);
        for (Document.Case cell : document.cases()) {
            List<String> lines = Stream.concat(
                            cell.findings().stream()
                                    .filter(finding -> finding.id().kind() == FindingId.Kind.FAULT
                                            || document.cases().size() == 1)
                                    .map(finding -> wrap(Text.finding(finding), "    ")),
                            cell.failures().stream())
                    .toList();
            if (!lines.isEmpty()) {
                blocks.add(cell.label() + ":\n"
                        + String.join("\n", lines).indent(2).stripTrailing());
            }
        }
        blocks.add(document.notes().stream().map(note -> wrap(note, "")).collect(Collectors.joining("\n")));
        document.answer().forEach(paragraph -> blocks.add(wrap(paragraph, "")));
        document.snippets()
                .forEach((purpose, code) ->
                        blocks.add("For " + purpose + ":\n" + code.indent(4).stripTrailing()));
        return join(blocks.stream());
    }

    static String join(Stream<String> blocks) {
        return blocks.filter(block -> !block.isBlank())
                .collect(Collectors.joining("\n\n", "", "\n"))
                .replaceAll("[\\p{Cntrl}&&[^\\n]]", " ")
                .replace('\u00b5', 'u');
    }

    static String wrap(String text, String indent) {
        return WordUtils.wrap(text, PROSE_WIDTH, "\n" + indent, false);
    }

    /** With its note. One without rows is empty. */
    static String table(Table table) {
        List<List<String>> lines =
                Stream.concat(Stream.of(table.heading()), table.rows().stream()).toList();
        String format = IntStream.range(0, table.heading().size())
                .mapToObj(column -> (table.numeric().contains(column) ? "%" : "%-")
                        + lines.stream()
                                .mapToInt(line -> line.get(column).length())
                                .max()
                                .orElseThrow() + "s")
                .collect(Collectors.joining("  "));
        return table.rows().isEmpty()
                ? ""
                : lines.stream()
                                .map(line -> format.formatted(line.toArray()).stripTrailing())
                                .collect(Collectors.joining("\n", "", "\n"))
                        + wrap(table.note(), "");
    }
}
