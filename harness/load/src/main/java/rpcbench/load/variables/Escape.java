package rpcbench.load.variables;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import rpcbench.core.BadInputException;
import rpcbench.schema.UntypedText;
import tools.jackson.core.io.JsonStringEncoder;

/** How a value is written in each kind of place, so that no value can change the shape of its request. */
public enum Escape {
    NONE,
    PATH,
    /** All of a URL after its first slash. It may have further slashes, and a query. */
    WHOLE_PATH,
    /** Also the body of a form. */
    QUERY,
    HEADER,
    XML,
    /** A step of a JSON pointer. */
    POINTER,
    /** Between the quotes of a JSON string. */
    JSON_STRING,
    /** In place of a whole JSON value: what is JSON, other than a string, as it is, and any other text as a string. */
    JSON_VALUE,
    /** Within a JSON number, as in <code>{{price}}.99</code>. */
    JSON_DIGITS;

    private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
    private static final Pattern JSON_WORD = Pattern.compile("(?i:true|false)|null|NULL");
    private static final Pattern START_OF_JSON = Pattern.compile("[\\[{]\\s*[\"{]");

    /** A number as a spreadsheet shows it: with a comma, a currency sign, a percent sign or full-width digits. */
    private static final Pattern FORMATTED_NUMBER = Pattern.compile(
            "(?=.*[,'%\\p{Sc}\u00a0\u202f])[-+(]?\\p{Sc}?\\h?-?\\d[\\d.,'\\h]*+[%\\p{Sc}]?\\)?|[\uff10-\uff19][\uff0c-\uff19]*");

    private static final Pattern NOT_IN_URL = Pattern.compile("[^\\w~:/?@!$&'()*+,;=.%\\[\\]-]+");

    /** The JSON that a value stands for where it has no quotes around it. Empty if it is text. */
    public static Optional<String> asJson(String value) {
        String text = value.strip();
        if ((isDigits(text) && text.charAt(0) != '0')
                || JSON_NUMBER.matcher(text).matches()
                || UntypedText.structure(text).isPresent()) {
            return Optional.of(text);
        } else if (JSON_WORD.matcher(text).matches()) {
            return Optional.of(text.toLowerCase(Locale.ROOT));
        }
        require(
                text,
                !FORMATTED_NUMBER.matcher(text).matches(),
                "looks like a formatted number; write it plainly, as in 1200.50, or put quotes around the name to send it as text");
        require(
                text,
                !START_OF_JSON.matcher(text).lookingAt(),
                "starts like JSON and is not valid JSON; mend it, or put quotes around the name to send it as text");
        return Optional.empty();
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
            case WHOLE_PATH -> wholePath(value.strip());
            case QUERY -> URLEncoder.encode(value, UTF_8).replace("+", "%20");
            case HEADER ->
                require(
                        value,
                        value.chars().noneMatch(letter -> (letter < ' ' && letter != '\t') || letter == 0x7f),
                        "holds a line break or a control character, which a header or an attachment cannot carry");
            case XML -> StringEscapeUtils.escapeXml10(value);
            case POINTER -> value.replace("~", "~0").replace("/", "~1");
            case JSON_STRING -> jsonString(value);
            case JSON_VALUE -> asJson(value).orElseGet(() -> '"' + jsonString(value) + '"');
            case JSON_DIGITS -> require(value, false, "is part of a number, and so must be digits");
        };
    }

    private static String wholePath(String value) {
        require(value, !value.matches("(?s)\\w+://.*"), "is a whole URL; leave out its scheme and its host");
        require(value, !value.matches("(?s)([^?]*/)?\\.\\.?([/?].*)?"), "would move the path to another folder");
        return NOT_IN_URL
                .matcher(value.replaceFirst("^/", "").replaceAll("%(?!\\p{XDigit}{2})", "%25"))
                .replaceAll(text -> QUERY.apply(text.group()));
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
