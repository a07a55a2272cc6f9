package rpcbench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.findings.FindingId;

/** A report as aligned plain text: the tables that matter at a glance, the faults, and the answer last. */
final class TerminalFormat {
    private static final int PROSE_WIDTH = 110;

    private TerminalFormat() {}

    static String render(Analysis analysis) {
        Document document = Document.of(analysis);
        Tables tables = new Tables(analysis);
        List<String> blocks = new ArrayList<>(List.of("\n" + document.title() + ": " + document.brief()));
        Stream.of(document.cells(), tables.finalists(), tables.hosts(), tables.providers())
                .filter(table -> !table.rows().isEmpty())
                .forEach(table -> blocks.add(table(table) + "\n" + table.note()));
        for (Document.Case cell : document.cases()) {
            if (cell.isAlarming() || document.cases().size() == 1) {
                Stream<String> findings = cell.findings().stream()
                        .filter(finding -> finding.id().kind() == FindingId.Kind.FAULT
                                || document.cases().size() == 1)
                        .map(finding -> wrap(Text.finding(finding), "    "));
                blocks.add(cell.label() + ":\n"
                        + String.join(
                                        "\n",
                                        Stream.concat(findings, cell.failures().stream())
                                                .toList())
                                .indent(2)
                                .stripTrailing());
            }
        }
        blocks.add(document.notes().stream().map(note -> wrap(note, "")).collect(Collectors.joining("\n")));
        document.answer().forEach(paragraph -> blocks.add(wrap(paragraph, "")));
        return blocks.stream()
                .filter(block -> !block.isBlank())
                .collect(Collectors.joining("\n\n", "", "\n"))
                .replaceAll("[\\p{Cntrl}&&[^\\n]]", " ")
                .replace('\u00b5', 'u');
    }

    static String wrap(String text, String indent) {
        return WordUtils.wrap(text, PROSE_WIDTH, "\n" + indent, false);
    }

    private static String table(Table table) {
        List<List<String>> lines =
                Stream.concat(Stream.of(table.heading()), table.rows().stream()).toList();
        String format = IntStream.range(0, table.heading().size())
                .mapToObj(column -> (table.numeric().contains(column) ? "%" : "%-")
                        + lines.stream()
                                .mapToInt(line -> line.get(column).length())
                                .max()
                                .orElseThrow() + "s")
                .collect(Collectors.joining("  "));
        return lines.stream()
                .map(line -> format.formatted(line.toArray()).stripTrailing())
                .collect(Collectors.joining("\n"));
    }
}
