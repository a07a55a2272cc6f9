package rpcbench.report;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.RunComparison;
import rpcbench.analysis.sizing.TermResult;
import rpcbench.wire.Units;

/** Checks that pass or fail a build: as text, as Markdown for a pull request, and as JUnit XML. */
public record Gate(String name, String headline, Table table, List<String> notes, List<Case> cases) {
    /**
     * One check.
     *
     * @param failure absent if it passed
     * @param skipped why it could not be made
     */
    public record Case(
            String name, @Nullable String failure, @Nullable String skipped) {}

    public static Gate of(List<TermResult> terms, boolean openLoop) {
        List<Case> cases = terms.stream()
                .map(term -> new Case(term.term().text(), term.isMet() ? null : "it was " + term.found(), null))
                .toList();
        return new Gate(
                "objective",
                "The objective is " + (terms.stream().allMatch(TermResult::isMet) ? "met." : "missed."),
                Table.of(
                        "Objective",
                        "A failed request counts as infinitely slow."
                                + (openLoop ? "" : " A closed loop understates stalls; give --rate."),
                        terms,
                        List.of(
                                text("objective", term -> term.term().text()),
                                number("measured", TermResult::found),
                                text("result", term -> term.isMet() ? "met" : "MISSED"))),
                List.of(),
                cases);
    }

    public static Gate of(RunComparison runs) {
        List<Case> cases = new ArrayList<>(
                runs.pairs().stream().map(pair -> check(runs, pair)).toList());
        long failed = cases.stream().filter(each -> each.failure() != null).count();

        List<String> notes = new ArrayList<>(cases.stream()
                .filter(each -> each.failure() != null)
                .map(each -> each.name() + ": " + each.failure())
                .toList());
        runs.warnings().forEach(warning -> notes.add("warning: " + warning));
        Map<String, List<String>> lone = new TreeMap<>(
                Map.of("only in the base run", runs.onlyInBase(), "only in the new run", runs.onlyInNew()));
        lone.forEach((where, labels) -> labels.forEach(label -> {
            notes.add(where + ": " + label);
            cases.add(new Case(label, null, where));
        }));
        String limit = Units.formatShare(runs.tolerance());
        String headline = runs.pairs().isEmpty()
                ? "No cell is in both runs."
                : failed > 0
                        ? "%s of %s got worse."
                                .formatted(failed, Text.plural(runs.pairs().size(), "cell"))
                        : passed(runs, limit);
        return new Gate("compare", headline, table(runs, limit), notes, cases);
    }

    public boolean passes() {
        return cases.stream().allMatch(each -> each.failure() == null);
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
                            cases.stream()
                                    .filter(each -> each.failure() != null)
                                    .count(),
                            "skipped",
                            cases.stream()
                                    .filter(each -> each.skipped() != null)
                                    .count()));
            for (Case each : cases) {
                start(xml, "testcase", Map.of("classname", "rpcbench." + name, "name", each.name()));
                String message = each.failure() == null ? each.skipped() : each.failure();
                if (message != null) {
                    start(xml, each.failure() == null ? "skipped" : "failure", Map.of("message", message));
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

    /** A cell without an interval passes whatever its figures did, so it is not counted among those that show no loss. */
    private static String passed(RunComparison runs, String limit) {
        List<RunComparison.Pair> judged =
                runs.pairs().stream().filter(RunComparison.Pair::hasInterval).toList();
        int unjudged = runs.pairs().size() - judged.size();
        long unsure = judged.stream()
                .filter(pair -> pair.changes().stream()
                        .anyMatch(change ->
                                change.gates() && change.outcome(runs.tolerance()) == MetricChange.Outcome.UNDECIDED))
                .count();
        return Stream.of(
                        judged.isEmpty()
                                ? ""
                                : "The data shows no regression of over %s in %s."
                                        .formatted(limit, Text.plural(judged.size(), "cell")),
                        unsure == 0
                                ? ""
                                : "In " + unsure
                                        + " it cannot rule one out; forks: 3 or more would narrow the intervals.",
                        unjudged == 0
                                ? ""
                                : "There is no verdict on " + Text.plural(unjudged, "cell")
                                        + ": that takes 3 samples with replies on each side.")
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(" "));
    }

    private static Case check(RunComparison runs, RunComparison.Pair pair) {
        String failure = Stream.concat(
                        runs.regressions(pair).stream()
                                .map(change -> "%s changed by %s (%s)"
                                        .formatted(
                                                change.figure(),
                                                percent(change.next() / change.base()),
                                                interval(change))),
                        Stream.ofNullable(pair.newFailures()).map(text -> "new failures: " + text))
                .collect(Collectors.joining("; "));
        return new Case(
                pair.label(),
                failure.isEmpty() ? null : failure,
                failure.isEmpty() && !pair.hasInterval() ? "too few samples for an interval" : null);
    }

    private static Table table(RunComparison runs, String limit) {
        List<Map.Entry<RunComparison.Pair, MetricChange>> rows = runs.pairs().stream()
                .flatMap(pair -> pair.changes().stream().map(change -> Map.entry(pair, change)))
                .toList();
        return Table.of(
                "Changes",
                "A regression is a loss whose whole 95% interval lies past " + limit
                        + ". Intervals allow for drift between runs. Closed-loop latency does not gate.",
                rows,
                List.of(
                        text(
                                "cell",
                                row -> row.getKey().changes().indexOf(row.getValue()) == 0
                                        ? row.getKey().label()
                                        : ""),
                        text("figure", row -> row.getValue().figure()),
                        number("base", row -> Units.figure(row.getValue().base())),
                        number("new", row -> Units.figure(row.getValue().next())),
                        number(
                                "change",
                                row -> percent(
                                        row.getValue().next() / row.getValue().base())),
                        number("interval", row -> interval(row.getValue())),
                        text(
                                "verdict",
                                row -> row.getValue().gates()
                                        ? row.getValue()
                                                .outcome(runs.tolerance())
                                                .toString()
                                        : "")));
    }

    private static String interval(MetricChange change) {
        return change.interval() == null
                ? ""
                : percent(change.interval().low()) + " to "
                        + percent(change.interval().high());
    }

    private static String percent(double ratio) {
        return Double.isFinite(ratio) ? String.format(Locale.ROOT, "%+.1f%%", 100 * (ratio - 1)) : "";
    }
}
