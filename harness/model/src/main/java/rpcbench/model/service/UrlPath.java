package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.core.BadInputException;

/**
 * The path and query of an HTTP or WebSocket URL. curl and browsers send characters there that {@link java.net.URI}
 * refuses, such as a bare {@code %}, {@code ^} or {@code |}, so this part is kept away from it.
 */
final class UrlPath {
    private static final Pattern URL = Pattern.compile("(?is)((?:https?|wss?)://[^/?#]*)(.*)");
    private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}+");

    private static final HexFormat PERCENT_ENCODED =
            HexFormat.of().withPrefix("%").withUpperCase();

    private UrlPath() {}

    /** Other kinds of URL are returned whole. */
    static String removeFrom(String url) {
        Matcher parts = URL.matcher(url);
        return parts.matches() ? parts.group(1) : url;
    }

    /** Empty for other kinds of URL. */
    static String of(String url) {
        Matcher parts = URL.matcher(url);
        return parts.matches() ? asSent(parts.group(2)) : "";
    }

    /** Drops the fragment, percent-encodes what is not ASCII, and leaves all else as it was typed. */
    static String asSent(String typed) {
        // The name of a variable may have spaces.
        String spaced = Placeholders.PATTERN
                .matcher(typed.replaceFirst("(?s)#.*", ""))
                .replaceAll(name -> Matcher.quoteReplacement(name.group().replace(" ", "%20")));
        String path = NOT_ASCII
                .matcher(spaced)
                .replaceAll(text -> PERCENT_ENCODED.formatHex(text.group().getBytes(UTF_8)));
        if (!path.matches("\\p{Graph}*")) {
            throw new BadInputException(
                    "the URL is not valid: its path or query holds a space or a control character; write a space as %20");
        }
        return path;
    }
}
