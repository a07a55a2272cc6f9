package rpcbench.model.service;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.model.secrets.SecretVariables;

/** Fills the <code>{{name}}</code> places of a shell command, so that the shell reads each value as text and never as syntax. */
public final class CommandTemplate {
    static final Pattern PLACE = Pattern.compile("\\{\\{\\s*([A-Za-z][\\w-]*)\\s*}}");

    /** A shell gives no meaning to these characters anywhere. A word that looks like an assignment is not among them. */
    private static final Pattern PLAIN = Pattern.compile("(?![A-Za-z_]\\w*=)[\\w@%+=:,./-]+");

    /** After these, the quoting rules are no longer those of an ordinary word. */
    private static final Pattern OTHER_QUOTING = Pattern.compile("\\$[({']|`|<<|(^|\\s)#|[\\\\$]$");

    private static final Pattern CLOSED_QUOTES =
            Pattern.compile("(?s)\\\\.|'[^']*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|(?<open>['\"]).*+");

    private CommandTemplate() {}

    /** The names that the text has places for. */
    public static Set<String> names(String text) {
        return PLACE.matcher(text).results().map(place -> place.group(1)).collect(Collectors.toSet());
    }

    /** Each value is a list of words. A place whose name has no value stays as it is. */
    public static String fill(String command, Map<String, List<String>> values) {
        return PLACE.matcher(command)
                .replaceAll(place -> Matcher.quoteReplacement(Optional.ofNullable(values.get(place.group(1)))
                        .map(words -> insert(place.group(1), words, command.substring(0, place.start())))
                        .orElse(place.group())));
    }

    /** The same for text that no shell reads. */
    public static String fillText(String text, Map<String, List<String>> values) {
        return PLACE.matcher(text)
                .replaceAll(place -> Matcher.quoteReplacement(
                        String.join(" ", values.getOrDefault(place.group(1), List.of(place.group())))));
    }

    private static String insert(String name, List<String> words, String before) {
        List<String> given = words.stream().filter(word -> !word.isEmpty()).toList();
        if (given.stream().allMatch(PLAIN.asMatchPredicate())) {
            return String.join(" ", given);
        } else if (OTHER_QUOTING.matcher(before).find()
                && !given.stream().allMatch(SecretVariables.REFERENCE.asMatchPredicate())) {
            throw new BadInputException(
                    "the value %s of {{%s}} needs quoting, which is not safe after $(, ${, `, << or #; pass it through env instead"
                            .formatted(Words.quote(String.join(" ", given)), name));
        }
        String open = openQuote(before);
        return open.isEmpty()
                ? given.stream().map(CommandTemplate::quote).collect(Collectors.joining(" "))
                : open + quote(String.join(" ", given)) + open;
    }

    /** The quote that is still open at the end of the text; empty if none is. */
    private static String openQuote(String text) {
        Matcher quotes = CLOSED_QUOTES.matcher(text);
        while (quotes.find()) {
            if (quotes.group("open") != null) {
                return quotes.group("open");
            }
        }
        return "";
    }

    private static String quote(String word) {
        if (SecretVariables.REFERENCE.matcher(word).matches()) {
            return '"' + word + '"';
        }
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
