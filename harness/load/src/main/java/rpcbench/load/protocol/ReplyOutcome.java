package rpcbench.load.protocol;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What a reply says of itself in a success flag or a result code, as the {@code Result} of most Dubbo services does.
 *
 * @param pointer where the value is
 * @param value that of the code, or if there is none, of the flag
 */
public record ReplyOutcome(String pointer, String value, boolean failed) {
    /** A larger reply is not decoded only for this, since that would slow the generator. A failure is rarely large. */
    static final int MAX_REPLY_BYTES = 16 << 10;

    // All names are in lower case, and have no underscores.
    private static final Set<String> FLAGS = Set.of("success", "issuccess", "successful", "succeeded", "ok");
    private static final List<String> CODES = List.of(
            "code",
            "resultcode",
            "retcode",
            "returncode",
            "respcode",
            "responsecode",
            "errorcode",
            "errcode",
            "errno",
            "statuscode",
            "ret",
            "status");
    private static final Set<String> MESSAGES =
            Set.of("message", "msg", "errormessage", "errormsg", "errmsg", "retmsg", "resultmsg", "error");
    private static final Set<String> PAYLOADS = Set.of("data", "result", "body");

    /** Objects that some services put around the code. */
    private static final Set<String> HEADERS = Set.of("status", "header", "head", "meta", "baseresp");

    /** Names that a service's own data may have too, such as a country's code. */
    private static final Set<String> COMMON = Set.of("code", "status", "ret");

    private static final Pattern VALUE = Pattern.compile("[\\w.-]{1,40}");
    private static final Pattern SUCCESS = Pattern.compile(
            "(?i)0+|2\\d\\d|20000+|true|none|no_?error|(\\w*_)?(ok|succe(ss|ed)\\w*)[.!]?|.{0,4}\u6210\u529f.?");

    /** Codes that mean success in some services, and failure in others. */
    private static final Pattern EITHER = Pattern.compile("1|1000+");

    /** Empty if the reply has no such field. It looks only at the fields that {@link #reads} names, and at which others are null. */
    public static Optional<ReplyOutcome> of(JsonNode reply) {
        return of(reply, "");
    }

    /** A recording may have only the flag, since fastjson2 sends no code that is 0. */
    public boolean matches(String recorded) {
        return recorded.equals(value) || recorded.equals(Boolean.toString(!failed));
    }

    /** Whether {@link #of} needs the value of a field at the top of a reply. */
    public static boolean reads(String field) {
        return mayBeIn(field) || MESSAGES.contains(plain(field));
    }

    /** Whether a reply with a field of this name may have an outcome. */
    public static boolean mayBeIn(String field) {
        String name = plain(field);
        return FLAGS.contains(name) || CODES.contains(name) || HEADERS.contains(name);
    }

    private static Optional<ReplyOutcome> of(JsonNode object, String path) {
        Map<String, String> names = new HashMap<>();
        object.propertyNames().forEach(name -> names.put(plain(name), name));
        Optional<String> flag = present(names, FLAGS)
                .filter(name -> object.get(name).isBoolean())
                .findFirst();
        boolean wraps = !path.isEmpty()
                || flag.isPresent()
                || object.size() == 1
                || Stream.of(MESSAGES, PAYLOADS).flatMap(Set::stream).anyMatch(names::containsKey);
        Optional<String> code = present(names, CODES)
                .filter(name -> (wraps || !COMMON.contains(plain(name))) && isCode(name, object.get(name)))
                .findFirst();
        if (code.isEmpty() && flag.isEmpty()) {
            return present(names, path.isEmpty() ? HEADERS : Set.of())
                    .flatMap(name -> of(object.get(name), "/" + name).stream())
                    .findFirst();
        }
        String field = code.orElseGet(flag::orElseThrow);
        String value = object.get(field).asString();
        boolean succeeded = flag.map(name -> object.get(name).asBoolean())
                .orElseGet(() -> SUCCESS.matcher(value).matches()
                        || present(names, MESSAGES)
                                .anyMatch(name -> object.get(name).isString()
                                        && SUCCESS.matcher(object.get(name).asString())
                                                .matches())
                        || (EITHER.matcher(value).matches()
                                && present(names, PAYLOADS).anyMatch(object::hasNonNull)));
        return Optional.of(new ReplyOutcome(path + "/" + field, value, !succeeded));
    }

    /** A status that is another word, such as PAID or UP, is the state of a thing and not of the call. */
    private static boolean isCode(String name, JsonNode value) {
        return (value.isIntegralNumber() || value.isString())
                && VALUE.matcher(value.asString()).matches()
                && (!plain(name).equals("status")
                        || value.asString().matches("(?i)-?\\d+|ok|success|error|fail(ed|ure)?"));
    }

    private static Stream<String> present(Map<String, String> names, Collection<String> wanted) {
        return wanted.stream().flatMap(name -> Stream.ofNullable(names.get(name)));
    }

    private static String plain(String field) {
        return field.replace("_", "").toLowerCase(Locale.ROOT);
    }
}
