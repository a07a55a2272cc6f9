package rpcbench.model.secrets;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the credentials that a text itself names: in flags, assignments, URLs, headers, JSON, YAML and XML. */
final class NamedValues {
    private static final Pattern NAME = Pattern.compile(
            "(?<![\\p{L}\\d_.-])(?<name>[\\p{L}_-][\\p{L}\\d_.-]{0,99}+)"
                    + "(?:(?<field>\\\\?[\"']\\h*+:\\s*+)|(?<equals>]?\\h*+=\\h?+|:-)|(?<colon>:\\h*+)|(?<tag>>)|(?<gap>\\h++))");

    private static final Pattern SCHEME = Pattern.compile("(?i)(?:bearer|basic|token)\\h+");

    /** A variable of the shell or of a plan, or what was put in a secret's place, perhaps after quotes. */
    private static final Pattern REFERENCE = Pattern.compile("[\"'\\\\]*+(?:(?i:bearer|basic|token)\\h+[\"'\\\\]*+)?"
            + "(?:\\$(?:[{(]|(?:[A-Z_][A-Z\\d_]*+|[a-z_]++|\\d)(?![\\w$!@#%^*]))|`|\\{\\{|" + Secrets.MASK + ")");

    /** A bare value ends at a space, a quote, the next pair of a list, or the punctuation that closes its phrase. */
    private static final Pattern VALUE = Pattern.compile(String.join(
            "|",
            "\"((?!\\s)(?:[^\"\\\\\\n]++|\\\\.)*+)",
            "\\\\\"((?!\\s)(?:(?!\\\\\").)*+)",
            "'((?!\\s)[^'\\n]*+)",
            "((?:(?![,;&][\\w.-]++=|[,;)\\]}]++(?:[\\s\"']|$)|\\\\(?:[\"'\\s]|$)|</)[^\\s\"'])++)"));

    private static final Pattern PROSE = Pattern.compile("\\p{L}\\p{Ll}*+[.:]?|[\\d.,]+");
    private static final Pattern STARTS_ENTRY = Pattern.compile("(?s)(?:.*[\\n{]|.*, )?[\\h-]*");

    /** A password before a host: in a URL, in Oracle's and Go's forms, and after curl's --user. Or a token as the user. */
    private static final Pattern USER_INFO = Pattern.compile(String.join(
            "|",
            "://[^\\s/:@\"']*+:(?!\\d++[/?#\"',])([^\\s/\"']+)@",
            "://([\\w-]{16,}+)@",
            "jdbc:oracle:\\w++:\\w++/([^\\s@]++)@",
            ":([^\\s:/]{1,200})@(?:tcp|unix)\\(",
            "(?<!\\S)(?:-u|--user)[ =][\"']?(?!\\d++:)[\\w.@-]++:([^\\s\"']++)"));

    private NamedValues() {}

    static List<Span> find(String text) {
        List<Span> found = new ArrayList<>();
        Matcher name = NAME.matcher(text);
        while (name.find()) {
            valueAfter(name, text).ifPresent(found::add);
        }
        Matcher user = USER_INFO.matcher(text);
        while (user.find()) {
            Span password = firstGroup("password", user);
            if (!isReference(text, password.start())) {
                found.add(password);
            }
        }
        return found;
    }

    /** Whether what starts here stands for a value, and so is no secret itself. */
    static boolean isReference(String text, int at) {
        return REFERENCE.matcher(text).region(at, text.length()).lookingAt();
    }

    private static Optional<Span> valueAfter(Matcher found, String text) {
        String name = found.group("name");
        boolean isFlag = name.startsWith("-") && !text.startsWith("-", found.end());
        if ((found.group("gap") != null && !isFlag)
                || (found.group("tag") != null && !text.startsWith("<", found.start() - 1))
                || !CredentialNames.isCredential(name, "any")
                || isReference(text, found.end())) {
            return Optional.empty();
        }
        Matcher scheme = SCHEME.matcher(text).region(found.end(), text.length());
        boolean hasScheme = scheme.lookingAt();
        Matcher value = VALUE.matcher(text).region(hasScheme ? scheme.end() : found.end(), text.length());
        if (!value.lookingAt()) {
            return Optional.empty();
        }
        Span span = firstGroup(name, value);
        boolean isStructure = found.group("field") != null && "{[".indexOf(text.charAt(value.start())) >= 0;
        boolean isProse = found.group("colon") != null
                && !hasScheme
                && (name.equalsIgnoreCase("pass")
                        || (PROSE.matcher(span.in(text)).matches()
                                && !STARTS_ENTRY
                                        .matcher(text)
                                        .region(Math.max(0, found.start() - 80), found.start())
                                        .matches()));
        return Optional.of(span)
                .filter(any -> !isStructure && !isProse && CredentialNames.isCredential(name, span.in(text)));
    }

    private static Span firstGroup(String name, Matcher match) {
        int group = 1;
        while (match.start(group) < 0) {
            group++;
        }
        return new Span(name, match.start(group), match.end(group));
    }
}
