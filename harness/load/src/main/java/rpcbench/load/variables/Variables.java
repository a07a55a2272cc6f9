package rpcbench.load.variables;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Syntax;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** All the variables of one target, by name. */
public final class Variables {
    public static final Variables NONE = new Variables(List.of(), null);

    /** A shorter value is hidden only where it stands alone, since it would match parts of ordinary words. */
    private static final int SHORTEST_HIDDEN_ANYWHERE = 6;

    private final Map<String, Variable> byName = new LinkedHashMap<>();
    private final @Nullable CsvTable table;

    private Variables(List<Variable> variables, @Nullable CsvTable table) {
        this.table = table;
        for (Variable variable : variables) {
            if (byName.put(variable.name(), variable) != null) {
                throw new BadInputException(variable + " is defined twice, by vars, capture or a column of the csv");
            }
        }
    }

    /** Joins the declared variables, the columns of the CSV and the values that a login captures. */
    public static Variables of(Target target, TargetFiles sources, @Nullable CsvTable table, List<Variable> captured) {
        long seed = target.parse(TargetKey.SEED, Syntax.count(0, Integer.MAX_VALUE))
                .orElseGet(() -> ThreadLocalRandom.current().nextInt());
        List<Variable> all = new ArrayList<>(captured);
        for (String typed : target.all(TargetKey.VARS)) {
            Map.Entry<String, String> definition = definition(TargetKey.VARS, typed, "id=sequence:1");
            try {
                all.add(Generators.parse(definition.getKey(), definition.getValue(), seed, sources));
            } catch (BadInputException e) {
                throw e.at("var " + definition.getKey() + ": ");
            }
        }
        all.addAll(table == null ? List.of() : table.variables());
        return new Variables(all, table);
    }

    /** Splits {@code NAME=DEFINITION}. */
    public static Map.Entry<String, String> definition(TargetKey key, String typed, String example) {
        String[] parts = typed.split("=", 2);
        if (parts.length < 2 || !parts[0].strip().matches("[\\p{L}\\d_.-]+")) {
            throw new BadInputException(key + " takes a name and its definition, such as " + example);
        }
        return Map.entry(parts[0].strip(), parts[1].strip());
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    public Optional<CsvTable> table() {
        return Optional.ofNullable(table);
    }

    public List<Variable> columns() {
        return byName.values().stream()
                .filter(each -> each.kind() == Variable.Kind.COLUMN)
                .toList();
    }

    boolean isColumnOfNumbers(Variable variable) {
        return table != null && variable.kind() == Variable.Kind.COLUMN && table.holdsNumbers(variable.name());
    }

    /** Letter case matters only if two names differ in nothing else. */
    Optional<Variable> named(String name) {
        return Optional.ofNullable(byName.get(name))
                .or(() -> byName.values().stream()
                        .filter(each -> each.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    /** The row of the CSV that a request uses, for a message. */
    public Optional<String> row(Values values) {
        return table().map(csv -> csv.file() + ": row " + csv.rowNumber(values.number()));
    }

    /** Puts a variable's name in place of each credential and CSV cell that a request had, since a message may quote it. */
    public String hide(String message, Values values) {
        return hide(
                message,
                values,
                byName.values().stream()
                        .filter(each -> each.isSecret() || each.kind() == Variable.Kind.COLUMN)
                        .toList());
    }

    /** The same for credentials alone. */
    public String hideSecrets(String message) {
        return hide(
                message,
                Values.of(0),
                byName.values().stream().filter(Variable::isSecret).toList());
    }

    private static String hide(String message, Values values, Collection<Variable> hidden) {
        Map<String, Variable> spellings = new LinkedHashMap<>();
        for (Variable variable : hidden) {
            String value = variable.value(values).strip();
            // A server may quote a value as it was sent, and only the first line of its message is kept.
            Stream.of(
                            value,
                            value.lines().findFirst().orElse(""),
                            Escape.JSON_STRING.apply(value),
                            Escape.QUERY.apply(value),
                            URLEncoder.encode(value, UTF_8))
                    .filter(spelling -> !spelling.isEmpty())
                    .forEach(spelling -> spellings.putIfAbsent(spelling, variable));
        }
        return spellings.keySet().stream()
                .sorted(Comparator.comparing(String::length).reversed())
                .map(spelling -> spelling.length() >= SHORTEST_HIDDEN_ANYWHERE
                        ? Pattern.quote(spelling)
                        : "(?<![\\w{])" + Pattern.quote(spelling) + "(?!\\w)")
                .reduce((some, more) -> some + "|" + more)
                .map(any -> Pattern.compile(any)
                        .matcher(message)
                        .replaceAll(found -> Matcher.quoteReplacement(String.valueOf(spellings.get(found.group())))))
                .orElse(message);
    }
}
