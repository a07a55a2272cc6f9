package rpcbench.model.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** A text with its URL, JSON, HTML and Markdown escapes undone, which knows where each character came from. */
final class Unescaped {
    private static final Pattern ESCAPE = Pattern.compile(
            "(?i)%[0-7]\\p{XDigit}"
                    + "|%[c-f]\\p{XDigit}(?:%[89ab]\\p{XDigit}){1,3}|\\\\u\\p{XDigit}{4}|\\\\(?-i:[nrt\\p{Punct}])|&#?\\w{2,6};");

    /** A value is often escaped twice, as JSON in a page or as a URL in a query. */
    private static final int LAYERS = 2;

    private final StringBuilder text = new StringBuilder();
    private final int[] origins;

    private Unescaped(String source) {
        origins = new int[source.length() + 1];
        Matcher escape = ESCAPE.matcher(source);
        int from = 0;
        while (escape.find()) {
            copy(source, from, escape.start());
            for (char letter : decode(escape.group()).toCharArray()) {
                origins[text.length()] = escape.start();
                text.append(letter);
            }
            from = escape.end();
        }
        copy(source, from, source.length());
        origins[text.length()] = source.length();
    }

    static String of(String source) {
        return new Unescaped(source).text.toString();
    }

    /** What the finder finds in the text, as it is and with its escapes undone. */
    static List<Span> search(String source, Function<String, List<Span>> finder) {
        return search(source, finder, LAYERS);
    }

    private static List<Span> search(String source, Function<String, List<Span>> finder, int layers) {
        List<Span> found = new ArrayList<>(finder.apply(source));
        if (layers > 0 && ESCAPE.matcher(source).find()) {
            Unescaped plain = new Unescaped(source);
            for (Span span : search(plain.text.toString(), finder, layers - 1)) {
                found.add(new Span(span.name(), plain.origins[span.start()], plain.origins[span.end()]));
            }
        }
        return found;
    }

    private void copy(String source, int from, int until) {
        for (int at = from; at < until; at++) {
            origins[text.length()] = at;
            text.append(source.charAt(at));
        }
    }

    private static String decode(String escape) {
        return switch (escape.charAt(0)) {
            case '%' -> new String(HexFormat.of().withPrefix("%").parseHex(escape), UTF_8);
            case '&' -> StringEscapeUtils.unescapeHtml4(escape.replace("&apos;", "'"));
            default ->
                Character.isLetter(escape.charAt(1)) ? StringEscapeUtils.unescapeJava(escape) : escape.substring(1);
        };
    }
}
