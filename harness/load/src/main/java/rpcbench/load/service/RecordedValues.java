package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** Keeps a recorded call's values out of a message, since they are users' data and the message may be stored. */
final class RecordedValues {
    private static final String HIDDEN = "(recorded)";
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
    private static final Pattern FIELD_NAME = Pattern.compile("\"[^\"\\\\]*+\"\\s*:|[?&][\\w.-]+=");

    /** The generator's own words about a reply, which quote no request. */
    private static final Pattern OWN = Pattern.compile("HTTP status \\d+");

    private RecordedValues() {}

    /** A server may quote a value cut, escaped or in other letter case, so each word of the call is hidden by itself. */
    static String hide(Target call, String message) {
        if (OWN.matcher(message).matches()) {
            return message;
        }
        Set<String> words = Stream.of(TargetKey.PATH, TargetKey.DATA, TargetKey.HEADERS, TargetKey.ATTACHMENTS)
                .flatMap(key -> call.all(key).stream())
                .map(text -> FIELD_NAME.matcher(text).replaceAll(" "))
                .flatMap(text -> Stream.of(
                        text,
                        StringEscapeUtils.unescapeJson(text.replaceAll("\\\\u(?!\\p{XDigit}{4})", " ")),
                        URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8)))
                .flatMap(text -> WORD.matcher(text).results())
                .map(word -> word.group().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        // Chinese has no spaces, and a name may stand right after a word of the message.
        List<String> hiddenAnywhere = words.stream()
                .filter(word -> word.length() >= 6 || word.codePoints().anyMatch(Character::isIdeographic))
                .toList();
        return WORD.matcher(message)
                .replaceAll(found -> {
                    String word = found.group().toLowerCase(Locale.ROOT);
                    return words.contains(word) || hiddenAnywhere.stream().anyMatch(word::contains) ? HIDDEN : "$0";
                })
                .replaceAll("\\(recorded\\)(?:[^\\p{L}\\p{N}(]\\(recorded\\))++", HIDDEN);
    }
}
