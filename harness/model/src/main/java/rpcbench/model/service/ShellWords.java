package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;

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

    /** Chrome's and Postman's forms for cmd put a caret before each character that cmd would otherwise interpret. */
    private static final Pattern CMD =
            Pattern.compile("(?s)\\s*curl[^']*?(\\s\\^\"|\\s\\^\\h*\\n|\\s\"\\^[{\\[]|\\^\\\\\\^\").*");

    /** One piece of bash's {@code $'...'}. A run of Unicode escapes is one piece, so that surrogates stay paired. */
    private static final Pattern ESCAPE = Pattern.compile(String.join(
            "|",
            "\\\\x(?<hex>\\p{XDigit}{1,2})",
            "\\\\(?<octal>[0-7]{1,3})",
            "(?<unicode>(?:\\\\u\\p{XDigit}{1,4}|\\\\U\\p{XDigit}{1,8})++)",
            "\\\\c(?<control>[@-~])",
            "\\\\(?<letter>[abeEfnrtv\\\\'\"?])",
            "[\\s\\S][^\\\\]*+"));

    private static final String ESCAPE_LETTERS = "abeEfnrtv\\'\"?";
    private static final String ESCAPE_VALUES = "\007\b\033\033\f\n\r\t\013\\'\"?";

    private ShellWords() {}

    /** The words are bytes, because an escape such as {@code $'\xff'} can put bytes in one that are not text. */
    static List<byte[]> split(String saved) {
        boolean cmd = CMD.matcher(saved).matches();
        String text = (cmd ? saved.replaceAll("\\^\\h*\\n", "").replaceAll("\\^(.)", "$1") : saved)
                .strip()
                .replaceFirst("^\\$ ", "")
                .replaceFirst("\\s*[;\\\\]$", "");
        List<ByteArrayOutputStream> words = new ArrayList<>();
        Matcher piece = PIECE.matcher(text).useTransparentBounds(true);
        boolean inWord = false;
        boolean lastWasQuoted = false;
        for (int at = 0; at < text.length(); at = piece.end()) {
            if (!piece.region(at, text.length()).lookingAt()) {
                char found = text.charAt(at);
                throw new BadInputException(found == '\'' || found == '"' ? "a quote is not closed" : shellOnly(found));
            }
            if (piece.group("gap") == null) {
                if (!inWord) {
                    words.add(new ByteArrayOutputStream());
                }
                // Windows writes a quote within quotes as two.
                boolean doubled = lastWasQuoted && piece.group("double") != null;
                words.get(words.size() - 1)
                        .writeBytes(
                                piece.group("escaped") != null
                                        ? unescape(piece.group("escaped"))
                                        : ((doubled ? "\"" : "") + content(piece, cmd)).getBytes(UTF_8));
            }
            inWord = piece.group("gap") == null;
            lastWasQuoted = piece.group("double") != null;
        }
        return words.stream().map(ByteArrayOutputStream::toByteArray).toList();
    }

    private static byte[] unescape(String quoted) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Matcher piece = ESCAPE.matcher(quoted);
        while (piece.find()) {
            if (piece.group("hex") != null) {
                bytes.write(Integer.parseInt(piece.group("hex"), 16));
            } else if (piece.group("octal") != null) {
                bytes.write(Integer.parseInt(piece.group("octal"), 8));
            } else if (piece.group("control") != null) {
                bytes.write(piece.group("control").charAt(0) & 0x1f);
            } else if (piece.group("letter") != null) {
                bytes.write(ESCAPE_VALUES.charAt(ESCAPE_LETTERS.indexOf(piece.group("letter"))));
            } else {
                bytes.writeBytes(
                        (piece.group("unicode") == null ? piece.group() : characters(piece.group())).getBytes(UTF_8));
            }
        }
        if (bytes.toString(ISO_8859_1).indexOf(0) >= 0) {
            throw new BadInputException(
                    "a shell would cut a value off at its zero byte; put the whole body in a file, and give that to --data @FILE");
        }
        return bytes.toByteArray();
    }

    private static String characters(String unicodeEscapes) {
        StringBuilder text = new StringBuilder();
        for (String digits : unicodeEscapes.substring(2).split("\\\\[uU]", -1)) {
            int codePoint = Integer.parseUnsignedInt(digits, 16);
            if (!Character.isValidCodePoint(codePoint)) {
                throw new BadInputException("the escape \\U" + digits + " is not a character");
            }
            text.appendCodePoint(codePoint);
        }
        return text.toString();
    }

    private static String content(Matcher piece, boolean cmd) {
        if (piece.group("double") != null) {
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
