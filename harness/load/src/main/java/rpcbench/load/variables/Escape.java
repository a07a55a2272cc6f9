package rpcbench.load.variables;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import rpcbench.core.BadInputException;
import tools.jackson.core.io.JsonStringEncoder;

/** How a value is written in each kind of place, so that no value can change the shape of its request. */
public enum Escape {
    NONE,
    PATH,
    /** Also the body of a form. */
    QUERY,
    HEADER,
    XML,
    /** A step of a JSON pointer. */
    POINTER,
    /** Between the quotes of a JSON string. */
    JSON_STRING,
    /** In place of a whole JSON value: a number, {@code true} or {@code false} as it is, and any other text as a string. */
    JSON_VALUE,
    /** Within a JSON number, as in <code>{{price}}.99</code>. */
    JSON_DIGITS;

    private static final Pattern JSON_LITERAL = Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");

    public static boolean isJsonLiteral(String value) {
        return (isDigits(value) && value.charAt(0) != '0')
                || JSON_LITERAL.matcher(value).matches();
    }

    /** Refuses a value that has no safe spelling here. */
    String apply(String value) {
        if (isDigits(value) && this != JSON_VALUE) {
            return value;
        }
        return switch (this) {
            case NONE -> value;
            case PATH ->
                QUERY.apply(require(
                        value, !value.equals(".") && !value.equals(".."), "would move the path to another folder"));
            case QUERY -> URLEncoder.encode(value, UTF_8).replace("+", "%20");
            case HEADER ->
                require(
                        value,
                        value.chars().noneMatch(letter -> (letter < ' ' && letter != '\t') || letter == 0x7f),
                        "holds a line break or a control character, which a header or an attachment cannot carry");
            case XML -> StringEscapeUtils.escapeXml10(value);
            case POINTER -> value.replace("~", "~0").replace("/", "~1");
            case JSON_STRING -> jsonString(value);
            case JSON_VALUE -> isJsonLiteral(value) ? value : '"' + jsonString(value) + '"';
            case JSON_DIGITS -> require(value, false, "is part of a number, and so must be digits");
        };
    }

    private static String jsonString(String value) {
        StringBuilder escaped = new StringBuilder();
        JsonStringEncoder.getInstance().quoteAsString(value, escaped);
        return escaped.toString();
    }

    private static boolean isDigits(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) < '0' || value.charAt(i) > '9') {
                return false;
            }
        }
        return !value.isEmpty();
    }

    private static String require(String value, boolean fits, String otherwise) {
        if (!fits) {
            throw new BadInputException(otherwise);
        }
        return value;
    }
}
