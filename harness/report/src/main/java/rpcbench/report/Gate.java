package rpcbench.report;

import static rpcbench.report.Table.text;

import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Checks that pass or fail a build: as text, as Markdown for a pull request, and as JUnit XML. */
public record Gate(String name, String headline, Table table, List<String> notes, List<Case> cases) {
    /** How a check ended. JUnit has no word for undecided, and shows it as skipped. */
    public enum Result {
        PASSED,
        FAILED,
        /** It was made, and the data allows both a pass and a failure. */
        UNDECIDED,
        /** There was nothing to check. */
        SKIPPED
    }

    /**
     * One check.
     *
     * @param reason why it did not pass; not shown if it did
     */
    public record Case(String name, Result result, String reason) {}

    /** The same gate if the condition holds, and otherwise with one more check, which has failed for this reason. */
    public Gate failingUnless(boolean holds, String check, String reason) {
        return holds
                ? this
                : new Gate(
                        name,
                        headline,
                        table,
                        Stream.concat(notes.stream(), Stream.of(reason)).toList(),
                        Stream.concat(cases.stream(), Stream.of(new Case(check, Result.FAILED, reason)))
                                .toList());
    }

    /** The same gate, in which an undecided check fails. */
    public Gate failingUndecided() {
        return new Gate(
                name,
                headline,
                table,
                notes,
                cases.stream()
                        .map(each -> each.result() == Result.UNDECIDED
                                ? new Case(each.name(), Result.FAILED, "undecided: " + each.reason())
                                : each)
                        .toList());
    }

    /** Whether no check failed. An undecided one does not fail a build. */
    public boolean passes() {
        return count(cases, Result.FAILED) == 0;
    }

    /** In one word: passed, failed or undecided. */
    public String verdict() {
        return !passes() ? "failed" : count(cases, Result.UNDECIDED) > 0 ? "undecided" : "passed";
    }

    static long count(List<Case> cases, Result result) {
        return cases.stream().filter(each -> each.result() == result).count();
    }

    public String terminal() {
        return "\n"
                + TerminalFormat.join(Stream.of(
                        TerminalFormat.table(table),
                        notes.stream()
                                .map(note -> TerminalFormat.wrap(note, "  "))
                                .collect(Collectors.joining("\n")),
                        TerminalFormat.wrap(headline, "")));
    }

    public String markdown() {
        return MarkdownFormat.render(this);
    }

    public String junit() {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            start(
                    xml,
                    "testsuite",
                    Map.of(
                            "name",
                            "rpcbench " + name,
                            "tests",
                            cases.size(),
                            "errors",
                            0,
                            "failures",
                            count(cases, Result.FAILED),
                            "skipped",
                            count(cases, Result.UNDECIDED) + count(cases, Result.SKIPPED)));
            for (Case each : cases) {
                start(xml, "testcase", Map.of("classname", "rpcbench." + name, "name", each.name()));
                if (each.result() != Result.PASSED) {
                    String message = (each.result() == Result.UNDECIDED ? "undecided: " : "") + each.reason();
                    start(xml, each.result() == Result.FAILED ? "failure" : "skipped", Map.of("message", message));
                    xml.writeEndElement();
                }
                xml.writeEndElement();
            }
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException("writing to memory failed", e);
        }
        return text + "\n";
    }

    /** XML cannot hold control characters at all. */
    private static void start(XMLStreamWriter xml, String element, Map<String, Object> attributes)
            throws XMLStreamException {
        xml.writeStartElement(element);
        for (Map.Entry<String, Object> attribute : new TreeMap<>(attributes).entrySet()) {
            xml.writeAttribute(
                    attribute.getKey(), attribute.getValue().toString().replaceAll("\\p{Cntrl}", " "));
        }
    }
}
