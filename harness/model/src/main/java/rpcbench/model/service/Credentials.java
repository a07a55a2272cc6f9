package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;

/** Keeps what may be secret out of everything that is stored or shown. Any header or query value may be. */
public final class Credentials {
    public static final String MASK = "REDACTED";

    private static final List<TargetKey> SENSITIVE =
            List.of(TargetKey.URL, TargetKey.PATH, TargetKey.HEADERS, TargetKey.ATTACHMENTS, TargetKey.ENV);
    private static final Pattern HARMLESS =
            Pattern.compile("(?is)@.*|[\\w-]+;|\\s*(content-type|accept(-\\w+)?|user-agent|host)\\s*:.*");
    private static final Pattern USER = Pattern.compile("(?<=://)([^/?#]*)@");

    /** Shorter pieces would match ordinary words. */
    public static final int SHORTEST_SECRET = 6;

    private Credentials() {}

    public static Target masked(Target target) {
        return target.map((key, value) -> switch (key) {
            case URL, PATH -> maskUrl(value);
            case HEADERS ->
                HARMLESS.matcher(value).matches() || isOnlyVariable(value, ":")
                        ? value
                        : value.replaceFirst("(?s)(^[^:]*:)?.*", "$1 " + MASK);
            case ATTACHMENTS, ENV ->
                key == TargetKey.ATTACHMENTS && isOnlyVariable(value, "=")
                        ? value
                        : value.replaceFirst("(?s)(^[^=]*=)?.*", "$1" + MASK);
            default -> value;
        });
    }

    /** Whether something was taken out of it, so that it can no longer be called. */
    public static boolean isMasked(Target target) {
        return target.methods().stream()
                .anyMatch(method -> SENSITIVE.stream()
                        .anyMatch(key -> method.all(key).toString().contains(MASK)));
    }

    /** Hides the user, every query value and any path parameter. */
    public static String maskUrl(String url) {
        String[] parts = USER.matcher(url)
                .replaceFirst(MASK + "@")
                .replaceFirst("(?s)#.*", "")
                .split("\\?", 2);
        String path = parts[0].replaceAll("(;[^/=]*=)[^/;]*", "$1" + MASK);
        return parts.length == 1
                ? path
                : path + "?"
                        + Arrays.stream(parts[1].split("&"))
                                .map(pair -> isOnlyVariable(pair, "=")
                                        ? pair
                                        : pair.replaceFirst("(?s)(^[^=]*=(?=[^=]))?.*", "$1" + MASK))
                                .collect(Collectors.joining("&"));
    }

    /** Takes the target's secrets out of what a server says, since an error may quote them. */
    public static UnaryOperator<String> scrubber(Target target) {
        List<String> secrets = target.methods().stream()
                .flatMap(method -> SENSITIVE.stream().flatMap(key -> {
                    String shown = String.join(" ", masked(method).all(key));
                    return method.all(key).stream()
                            .flatMap(Pattern.compile("[\\s:;,=&?@]+")::splitAsStream)
                            .filter(piece -> piece.length() >= SHORTEST_SECRET && !shown.contains(piece));
                }))
                .sorted(Comparator.comparing(String::length).reversed())
                .toList();
        return text -> secrets.stream().reduce(text, (scrubbed, secret) -> scrubbed.replace(secret, MASK));
    }

    /** A user and password in a URL are sent as basic authentication, as curl sends them. */
    static Target intoHeaders(Target target) {
        Matcher user = USER.matcher(target.find(TargetKey.URL).orElse(""));
        if (!user.find()) {
            return target;
        }
        String plain = Pattern.compile("(%\\p{XDigit}{2})+")
                .matcher(user.group(1))
                .replaceAll(escapes -> Matcher.quoteReplacement(
                        new String(HexFormat.of().withPrefix("%").parseHex(escapes.group()), UTF_8)));
        Target without = target.with(TargetKey.URL, List.of(user.replaceFirst("")));
        if (!TargetKey.HEADERS.suits(without.scheme())) {
            throw new BadInputException("a user name or password in this kind of URL is not supported");
        }
        return without.with(
                TargetKey.HEADERS,
                Stream.concat(Stream.of(basic(plain)), target.all(TargetKey.HEADERS).stream())
                        .toList());
    }

    private static boolean isOnlyVariable(String pair, String separator) {
        return pair.contains(separator) && Placeholders.isOnlyPlaceholder(pair.substring(pair.indexOf(separator) + 1));
    }

    static String basic(String userAndPassword) {
        if (Placeholders.PATTERN.matcher(userAndPassword).find()) {
            throw new BadInputException(
                    "a variable cannot be part of a user and password; give the header 'Authorization: Basic {{name}}' a value in base64");
        }
        return "Authorization: Basic "
                + Base64.getEncoder()
                        .encodeToString((userAndPassword.contains(":") ? userAndPassword : userAndPassword + ":")
                                .getBytes(UTF_8));
    }
}
