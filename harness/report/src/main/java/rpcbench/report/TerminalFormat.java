package rpcbench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import rpcbench.analysis.findings.FindingId;

/** A report as aligned plain text: the tables that matter at a glance, the faults, and the answer last. */
public final class TerminalFormat {
    /** A snippet of more lines would push the answers off the screen. */
    private static final int LONGEST_SNIPPET = 25;

    private static final int PROSE_WIDTH = 110;

    private TerminalFormat() {}

    static String render(Document document) {
        List<String> blocks = new ArrayList<>(List.of("\n" + document.title() + ": " + document.brief()));
        Stream.of(
                        document.leading().stream().map(Section::table),
                        Stream.of(document.cells()),
                        document.following().stream().map(Section::table))
                .flatMap(tables -> tables)
                .map(TerminalFormat::table)
                .forEach(blocks::add);
        document.findings().stream()
                .filter(group -> group.id().kind() == FindingId.Kind.FAULT
                        || document.cells().rows().size() == 1)
                .map(TerminalFormat::finding)
                .forEach(blocks::add);
        document.failures()
                .forEach(failure -> blocks.add(
                        failure.cell() + ":\n" + failure.text().indent(2).stripTrailing()));
        blocks.add(document.notes().stream().map(note -> wrap(note, "")).collect(Collectors.joining("\n")));
        document.headlines().forEach(headline -> blocks.addAll(headline(headline)));
        document.cautions().forEach(caution -> blocks.add(wrap(caution, "")));
        return join(blocks.stream());
    }

    private static String finding(FindingGroup group) {
        return group.cases().stream()
                .map(each -> "  " + wrap(each.example() + " Advice: " + each.advice() + ".", "  "))
                .collect(Collectors.joining("\n", group.id() + ", " + group.where() + ":\n", ""));
    }

    private static List<String> headline(Headline headline) {
        List<String> blocks =
                new ArrayList<>(List.of(Stream.concat(Stream.of(headline.statement()), headline.details().stream())
                        .map(sentence -> "  " + wrap(sentence, "  "))
                        .collect(Collectors.joining("\n", wrap(headline.question(), "") + "\n", ""))));
        headline.tables().forEach(table -> blocks.add(table(table).indent(2).stripTrailing()));
        headline.snippets()
                .forEach((purpose, code) -> blocks.add("  Settings for " + purpose
                        + (code.lines().count() > LONGEST_SNIPPET
                                ? ": see the report."
                                : ":\n" + code.indent(4).stripTrailing())));
        return blocks;
    }

    public static String join(Stream<String> blocks) {
        return blocks.filter(block -> !block.isBlank())
                .collect(Collectors.joining("\n\n", "", "\n"))
                .replaceAll("[\\p{Cntrl}&&[^\\n]]", " ")
                .replace('\u00b5', 'u');
    }

    public static String wrap(String text, String indent) {
        return WordUtils.wrap(text, PROSE_WIDTH, "\n" + indent, false);
    }

    /** With its note. One without rows is empty. */
    public static String table(Table table) {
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
