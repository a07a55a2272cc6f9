package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.model.secrets.Scrubber;
import rpcbench.model.secrets.SecretVariables;
import rpcbench.model.secrets.Secrets;

/** Says which of a target's values are secret. Any header, query or environment value may be. */
public final class Credentials {
    private static final List<TargetKey> SENSITIVE = List.of(
            TargetKey.URL, TargetKey.PATH, TargetKey.HEADERS, TargetKey.ATTACHMENTS, TargetKey.ENV, TargetKey.SASL);
    private static final Pattern HARMLESS =
            Pattern.compile("(?is)@.*|[\\w-]+;|\\s*(content-type|accept(-\\w+)?|user-agent|host)\\s*:.*");
    private static final Pattern USER = Pattern.compile("(?<=://)([^/?#]*)@");
    private static final Pattern PATH_PARAMETER = Pattern.compile(";([^/=]*)=([^/;]*)");

    private Credentials() {}

    /** The target as it is stored and shown: with the name of an environment variable in each secret's place. */
    public static Target masked(Target target) {
        SecretVariables variables = Secrets.VARIABLES;
        return target.map((key, value) -> key == TargetKey.COMMAND
                ? variables.concealCommand(value)
                : variables.remember(value, variables.conceal(replaceSecrets(key, value, variables::reference))));
    }

    /** The reverse of {@link #masked}. A command gets its secrets through its environment, so no shell reads them as syntax. */
    static Target filled(Target target) {
        SecretVariables variables = Secrets.VARIABLES;
        // Every variable that is not set is reported at once.
        variables.valuesIn(target.toString());
        Target filled = target.map(
                (key, value) -> key == TargetKey.COMMAND || key == TargetKey.NAME ? value : variables.fill(value));
        Stream<String> ofCommand = variables
                .valuesIn(target.find(TargetKey.COMMAND).orElse(""))
                .entrySet()
                .stream()
                .map(variable -> variable.getKey() + "=" + variable.getValue());
        return filled.with(
                TargetKey.ENV,
                Stream.concat(filled.all(TargetKey.ENV).stream(), ofCommand)
                        .distinct()
                        .toList());
    }

    /** Keeps the target's secrets out of all that this process writes or prints from now on. */
    public static void learn(Target target) {
        teach(Secrets.SCRUBBER, target);
        target.all(TargetKey.COMMAND).forEach(Secrets.VARIABLES::concealCommand);
    }

    /** Whether an earlier release took something out of it, so that it can no longer be called. */
    public static boolean isMasked(Target target) {
        return target.methods().stream()
                .anyMatch(method -> SENSITIVE.stream()
                        .anyMatch(key -> method.all(key).toString().contains(Secrets.MASK)));
    }

    /** For a label. Hides the user, every query value and any path parameter. */
    public static String maskUrl(String url) {
        return replaceInUrl(url, (name, value) -> Secrets.MASK);
    }

    /** Takes the target's secrets out of what a server says, since an error may quote them. */
    public static UnaryOperator<String> scrubber(Target target) {
        Scrubber scrubber = new Scrubber();
        teach(scrubber, target);
        return scrubber::scrubLog;
    }

    private static void teach(Scrubber scrubber, Target target) {
        target.map((key, value) -> {
            if (key != TargetKey.COMMAND) {
                scrubber.learnNamed(value);
            }
            return replaceSecrets(key, value, (name, secret) -> {
                scrubber.learn(name, secret);
                return secret;
            });
        });
    }

    /** @param replacement given each secret's name and its value */
    private static String replaceSecrets(TargetKey key, String value, BinaryOperator<String> replacement) {
        return switch (key) {
            case URL, PATH -> replaceInUrl(value, replacement);
            case HEADERS -> HARMLESS.matcher(value).matches() ? value : replaceInPair(value, ":\\s*", replacement);
            case ATTACHMENTS, ENV -> replaceInPair(value, "=", replacement);
            case SASL ->
                value.contains(":")
                        ? replaceInPair(value, ":", (user, password) -> replacement.apply("sasl-password", password))
                        : value;
            default -> value;
        };
    }

    private static String replaceInUrl(String url, BinaryOperator<String> replacement) {
        String[] parts = USER.matcher(url)
                .replaceFirst(user -> Matcher.quoteReplacement(replacement.apply("user", user.group(1)) + "@"))
                .replaceFirst("(?s)#.*", "")
                .split("\\?", 2);
        String path = PATH_PARAMETER
                .matcher(parts[0])
                .replaceAll(pair -> Matcher.quoteReplacement(
                        ";" + pair.group(1) + "=" + replacement.apply(pair.group(1), pair.group(2))));
        return parts.length == 1
                ? path
                : path + "?"
                        + Arrays.stream(parts[1].split("&"))
                                .map(pair -> replaceInPair(pair, "=(?=[^=])", replacement))
                                .collect(Collectors.joining("&"));
    }

    /** Without the separator, the whole text is the value. */
    private static String replaceInPair(String pair, String separator, BinaryOperator<String> replacement) {
        Matcher between = Pattern.compile(separator).matcher(pair);
        if (!between.find()) {
            return replacement.apply("value", pair);
        }
        String value = pair.substring(between.end());
        return Placeholders.isOnlyPlaceholder(value)
                ? pair
                : pair.substring(0, between.end()) + replacement.apply(pair.substring(0, between.start()), value);
    }

    /** A user and password in a URL are sent as basic authentication, as curl sends them, or for Thrift by SASL. */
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
        if (TargetKey.SASL.suits(without.scheme())) {
            return without.with(TargetKey.SASL, List.of(plain));
        } else if (!TargetKey.HEADERS.suits(without.scheme())) {
            throw new BadInputException("a user name or password in this kind of URL is not supported");
        }
        return without.with(
                TargetKey.HEADERS,
                Stream.concat(Stream.of(basic(plain)), target.all(TargetKey.HEADERS).stream())
                        .toList());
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
