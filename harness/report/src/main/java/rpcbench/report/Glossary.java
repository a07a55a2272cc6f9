package rpcbench.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.Json;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.CellLabels;

/** Explains a report's terms, settings and findings, and finds them in its text. The wording is in glossary.json. */
public final class Glossary {
    private static final Wording WORDING = Json.MAPPER.readValue(HtmlFormat.resource("glossary.json"), Wording.class);

    private final Map<String, String> meanings = new LinkedHashMap<>(WORDING.terms());
    private final Map<String, String> anchors = new LinkedHashMap<>();
    private final Pattern words;

    /** @param values what a value of a setting means, such as {@code hsha} */
    record Wording(Map<String, String> terms, Map<String, String> values, Map<String, String> findings) {}

    /** A piece of text, and the id of the element that explains it, if there is one. */
    public record Span(String text, @Nullable String anchor) {}

    /** Has the general terms, and only those settings and findings that occur in the run. */
    Glossary(List<Settings> cells, List<FindingGroup> findings) {
        cells.forEach(cell -> Stream.of(Keys.SERVER, Keys.CLIENT, Keys.SERIALIZATION, Keys.PATH)
                .filter(cell::has)
                .map(cell::text)
                .filter(WORDING.values()::containsKey)
                .forEach(value ->
                        meanings.put(value, requireNonNull(WORDING.values().get(value)))));
        meanings.keySet().forEach(term -> anchors.put(term, anchor(term)));
        new CellLabels(cells)
                .varying()
                .forEach(key -> meanings.putIfAbsent(key.name(), "A setting: " + key.help() + "."));
        findings.forEach(group -> anchors.put(group.id().toString(), "finding-" + group.id()));
        words = Pattern.compile(anchors.keySet().stream()
                .sorted(Comparator.comparingInt(word -> -word.length()))
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?<![\\w=./-])(", ")s?(?![\\w=/-])")));
    }

    static String meaning(FindingId id) {
        return WORDING.findings().getOrDefault(id.toString(), "");
    }

    /** What a value of a setting means, such as {@code hsha}. */
    public static Optional<String> meaningOfValue(String value) {
        return Optional.ofNullable(WORDING.values().get(value));
    }

    public static String anchor(String term) {
        return "term-" + term.replaceAll("\\W+", "-");
    }

    public Map<String, String> meanings() {
        return meanings;
    }

    /** Splits prose so that the first use of each known word can be a link. */
    public List<Span> spans(String text) {
        List<Span> spans = new ArrayList<>();
        Set<String> linked = new HashSet<>();
        int end = 0;
        Matcher word = words.matcher(text);
        while (word.find()) {
            if (linked.add(word.group(1))) {
                spans.add(new Span(text.substring(end, word.start()), null));
                spans.add(new Span(word.group(), anchors.get(word.group(1))));
                end = word.end();
            }
        }
        spans.add(new Span(text.substring(end), null));
        return spans;
    }

    /** In a table only the names of findings are links, or a page would be full of them. */
    public List<Span> spansInTable(String heading, String text) {
        return heading.equals("findings") || heading.equals("limited by") ? spans(text) : List.of(new Span(text, null));
    }

    Table table() {
        return Table.pairs("Terms", "term", "meaning", meanings);
    }
}
