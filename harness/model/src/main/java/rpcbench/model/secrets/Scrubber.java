package rpcbench.model.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.core.Json;

/**
 * Learns values, and takes them out of text. Thread-safe.
 *
 * <p>Text from a service loses every value that was learned. rpcbench's own text loses only the credentials that cannot
 * be one of its words or figures, and the values that it names as credentials.
 */
public final class Scrubber {
    private static final Pattern SEPARATORS = Pattern.compile("[\\s:;,=&?@]+");
    private static final Pattern SCHEME = Pattern.compile("(?is)(bearer|basic|token)\\s+(.+)");
    private static final Pattern BASE64 =
            Pattern.compile("([A-Za-z\\d+/]{4})*+([A-Za-z\\d+/]{2}==|[A-Za-z\\d+/]{3}=)?");
    private static final Pattern WORDS = Pattern.compile("\\p{Alpha}\\p{Lower}{0,14}+([ _.-]\\p{Lower}{1,14}+){0,2}");

    private static final Pattern JSON_START = Pattern.compile("\\{\\s*\"|\\[\\s*[{\"]");
    private static final Pattern JSON_STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

    /** How an encoded histogram starts. It holds only figures. */
    private static final String HISTOGRAM = "\"HISTF";

    private final KnownValues credentials = new KnownValues();
    private final KnownValues allValues = new KnownValues();
    private final Map<String, KnownCells> tables = new ConcurrentHashMap<>();

    /** Learns a value that must not be stored. Its name says whether it is a credential. */
    public void learn(String name, String typed) {
        String value = typed.strip();
        Matcher scheme = SCHEME.matcher(value);
        if (scheme.matches()) {
            learn(name, scheme.group(2));
            if (scheme.group(1).equalsIgnoreCase("basic")
                    && BASE64.matcher(scheme.group(2)).matches()) {
                String userAndPassword = new String(Base64.getDecoder().decode(scheme.group(2)), UTF_8);
                learnCredential("password", userAndPassword.substring(userAndPassword.indexOf(':') + 1));
            }
            return;
        }
        if (CredentialNames.isCredential(name, value)) {
            learnCredential(name, value);
        }
        allValues.add(name, value);
        SEPARATORS.splitAsStream(value).forEach(piece -> allValues.add(name, piece));
        learnNamed(value);
    }

    /** Learns the credentials that the text names. */
    public void learnNamed(String text) {
        NamedValues.find(text).forEach(span -> learnCredential(span.name(), span.in(text)));
    }

    /** The cells are read only if a service's text is ever scrubbed. */
    public void learnTable(String file, Supplier<Stream<String>> cells) {
        tables.computeIfAbsent(file, unseen -> new KnownCells(cells));
    }

    /** For what rpcbench itself says. */
    public String scrub(String text) {
        return mask(text, plain -> both(NamedValues.find(plain), credentials.find(plain)));
    }

    /** For what a service or a library says. */
    public String scrubLog(String text) {
        return mask(text, plain -> {
            List<Span> found = both(NamedValues.find(plain), allValues.find(plain));
            tables.values().forEach(table -> found.addAll(table.find(plain)));
            return found;
        });
    }

    /**
     * For a whole file. JSON changes only within its strings. Any other file may hold a script, whose names mean something
     * else, so it loses only the known credentials.
     */
    public String scrubFile(String text) {
        if (JSON_START.matcher(text).lookingAt()) {
            return scrubJson(text);
        }
        return credentials.isEmpty() ? text : mask(text, credentials::find);
    }

    void learnCredential(String name, String value) {
        // A log is scrubbed line by line.
        Stream.concat(Stream.of(value), value.lines().map(String::strip)).forEach(part -> {
            allValues.add(name, part);
            if (!CredentialNames.isFigure(part) && !WORDS.matcher(part).matches()) {
                credentials.add(name, part);
            }
        });
    }

    /** The credentials in the text just as it is written, named or known. */
    List<Span> credentialsIn(String text) {
        return both(NamedValues.find(text), credentials.find(text));
    }

    private String scrubJson(String json) {
        Map<String, String> scrubbed = new HashMap<>();
        return JSON_STRING
                .matcher(json)
                .replaceAll(found ->
                        Matcher.quoteReplacement(scrubbed.computeIfAbsent(found.group(), this::scrubJsonString)));
    }

    private String scrubJsonString(String literal) {
        if (literal.startsWith(HISTOGRAM)) {
            return literal;
        }
        String text = Json.MAPPER.readValue(literal, String.class);
        String clean = scrub(text);
        return clean.equals(text) ? literal : Json.MAPPER.writeValueAsString(clean);
    }

    private static String mask(String text, Function<String, List<Span>> finder) {
        return Span.replace(text, Unescaped.search(text, finder), span -> Secrets.MASK);
    }

    private static List<Span> both(List<Span> some, List<Span> more) {
        List<Span> all = new ArrayList<>(some);
        all.addAll(more);
        return all;
    }
}
