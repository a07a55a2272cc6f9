package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a variable is written in a request: its name between double braces. */
public final class Placeholders {
    /** The first group is the name, perhaps with spaces around it. */
    public static final Pattern PATTERN = Pattern.compile("\\{\\{([^{}\"\\r\\n]{1,200})}}");

    /** The options whose values are sent. */
    static final List<TargetKey> SENT =
            List.of(TargetKey.URL, TargetKey.PATH, TargetKey.HEADERS, TargetKey.ATTACHMENTS, TargetKey.DATA);

    private Placeholders() {}

    /** The names in a target's requests and checks, declared or not. The set ignores letter case. */
    static Set<String> usedBy(Target target, TargetFiles sources) {
        return target.methods().stream()
                .flatMap(method -> texts(method, sources))
                .flatMap(text -> PATTERN.matcher(text).results())
                .map(found -> found.group(1).strip())
                .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }

    private static Stream<String> texts(Target method, TargetFiles sources) {
        Stream<String> dataFile = method
                .find(TargetKey.DATA)
                .filter(data -> data.startsWith("@") && sources.exists(data.substring(1)))
                // Without its zero bytes, UTF-16 shows its names too.
                .map(data -> new String(sources.bytes(data.substring(1)), UTF_8).replace("\0", ""))
                .stream();
        return Stream.concat(
                Stream.concat(SENT.stream(), Stream.of(TargetKey.EXPECT)).flatMap(key -> method.all(key).stream()),
                Stream.concat(
                        dataFile,
                        method
                                .find(TargetKey.DATA_BASE64)
                                .filter(data -> method.has(TargetKey.CURL))
                                .map(data -> new String(Base64.getMimeDecoder().decode(data), UTF_8))
                                .stream()));
    }

    static boolean areDeclaredBy(Target target) {
        return target.has(TargetKey.VARS) || target.has(TargetKey.CSV) || target.has(TargetKey.CAPTURE);
    }

    /** Whether a value is only a placeholder, perhaps after a word such as Bearer, and so holds no credential itself. */
    static boolean isOnlyPlaceholder(String value) {
        return value.matches("(?i)\\s*((bearer|basic|token)\\s+)?" + PATTERN.pattern() + "\\s*");
    }
}
