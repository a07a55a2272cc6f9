package rpcbench.model.service;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import rpcbench.wire.BadInputException;

/** Splits one saved command into its words, as bash or Windows' cmd would. Nothing in it is run or expanded. */
final class ShellWords {
    private static final Pattern PIECE = Pattern.compile(String.join(
            "|",
            "(?<gap>(?:\\s|\\\\\\h*\\n|(?<!\\S)#[^\\n]*+)++)",
            "'(?<single>[^']*+)'",
            "\\$'(?<escaped>(?:[^'\\\\]++|\\\\[\\s\\S])*+)'",
            "\"(?<double>(?:[^\"\\\\]++|\\\\[\\s\\S])*+)\"",
            "\\\\(?<literal>.)",
            "(?<bare>[^\\s'\"\\\\$`;&|<>()]++)"));

    /** Chrome's and Postman's forms for cmd put a caret before what cmd would otherwise act on. */
    private static final Pattern CMD = Pattern.compile("(?s)\\s*curl[^']*?(\\s\\^\"|\\s\\^\\h*\\n).*");

    private ShellWords() {}

    static List<String> split(String saved) {
        boolean cmd = CMD.matcher(saved).matches();
        String text = (cmd ? saved.replaceAll("\\^\\h*\\n", "").replaceAll("\\^(.)", "$1") : saved)
                .strip()
                .replaceFirst("^\\$ ", "")
                .replaceFirst("\\s*[;\\\\]$", "");
        List<String> words = new ArrayList<>();
        Matcher piece = PIECE.matcher(text).useTransparentBounds(true);
        boolean inWord = false;
        boolean lastWasQuoted = false;
        for (int at = 0; at < text.length(); at = piece.end()) {
            if (!piece.region(at, text.length()).lookingAt()) {
                char found = text.charAt(at);
                throw new BadInputException(found == '\'' || found == '"' ? "a quote is not closed" : shellOnly(found));
            }
            if (piece.group("gap") == null) {
                // Windows writes a quote within quotes as two.
                boolean doubled = lastWasQuoted && piece.group("double") != null;
                words.add((inWord ? words.remove(words.size() - 1) : "") + (doubled ? "\"" : "") + content(piece, cmd));
            }
            inWord = piece.group("gap") == null;
            lastWasQuoted = piece.group("double") != null;
        }
        return words;
    }

    private static String content(Matcher piece, boolean cmd) {
        if (piece.group("escaped") != null) {
            return StringEscapeUtils.unescapeJava(Pattern.compile("\\\\(x\\p{XDigit}{2}|u\\p{XDigit}{4}|[\\s\\S])")
                    .matcher(piece.group("escaped"))
                    .replaceAll(escape -> Matcher.quoteReplacement(
                            escape.group(1).length() == 3
                                    ? "\\u00" + escape.group(1).substring(1)
                                    : escape.group(1).equals("u") ? "\\\\u" : escape.group())));
        } else if (piece.group("double") != null) {
            Matcher expansion = Pattern.compile("`|\\$(?=[\\w({])")
                    .matcher(piece.group("double").replaceAll("\\\\[\\s\\S]", ""));
            if (!cmd && expansion.find()) {
                throw new BadInputException(shellOnly(expansion.group().charAt(0)));
            }
            return piece.group("double").replaceAll("\\\\([\"\\\\$`])|\\\\\\n", "$1");
        }
        return Stream.of("single", "literal", "bare")
                .map(piece::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }

    private static String shellOnly(char found) {
        return "\"" + found
                + "\" needs a shell, and this file is never run; keep one curl command in it, with every value written out";
    }
}
