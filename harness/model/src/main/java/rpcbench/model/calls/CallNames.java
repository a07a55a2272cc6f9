package rpcbench.model.calls;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** Gives calls the names under which they are reported. HTTP paths that differ only in an id get one name. */
public final class CallNames {
    public static final String OTHER = "(other)";

    private static final int MAX_NAMES = 32;
    private static final int MAX_DEPTH = 32;
    private static final String ID = "{id}";

    /** With more different steps than this after one path, those that are rare are taken for ids, such as user names. */
    private static final int MOST_PLAIN_STEPS = 20;

    private static final double RARE_SHARE = 0.05;

    /** Has a digit, or is an e-mail address or encoded text. */
    private static final Pattern LIKE_ID = Pattern.compile(".*[\\d@%].*|.{33,}");

    /** Has a digit and is still a plain word, such as v2, v1.1, v1beta1 or oauth2. */
    private static final Pattern WORD_WITH_DIGIT = Pattern.compile(
            "(?i)v\\d{1,2}(\\.\\d{1,2})?((alpha|beta)\\d?)?|oauth2|s3|i18n|2fa|[a-z-]+\\.(mp[34]|woff2)");

    private static final Pattern END_OF_PATH = Pattern.compile("[?;#]");

    private CallNames() {}

    /** What can be said of a call's name without seeing the other calls. */
    public static String outline(Target call) {
        String name = call.find(TargetKey.NAME).orElse(null);
        String path = call.find(TargetKey.PATH).orElse(null);
        String method = call.find(TargetKey.METHOD)
                .orElse(call.has(TargetKey.DATA) || call.has(TargetKey.DATA_BASE64) ? "POST" : "GET")
                .strip();
        if (name != null) {
            return name;
        } else if (path == null || method.contains(".")) {
            return call.find(TargetKey.INTERFACE)
                    .map(service -> service.substring(service.lastIndexOf('.') + 1) + "#" + method)
                    .orElse(method);
        }
        StringBuilder outline = new StringBuilder(method.toUpperCase(Locale.ROOT)).append(' ');
        for (String step : END_OF_PATH.split(path, 2)[0].split("/", 0)) {
            if (!step.isEmpty()) {
                boolean isId = LIKE_ID.matcher(step).matches()
                        && !WORD_WITH_DIGIT.matcher(step).matches();
                outline.append('/').append(isId ? ID : step);
            }
        }
        return outline.indexOf("/") < 0 ? outline + "/" : outline.toString();
    }

    /** The name for each outline, given how many calls have it. */
    public static Map<String, String> of(Map<String, Long> outlines) {
        Map<String, String> names = new HashMap<>();
        long interfaces = outlines.keySet().stream()
                .filter(outline -> outline.contains("#"))
                .map(outline -> outline.substring(0, outline.indexOf('#')))
                .distinct()
                .count();
        List<Route> routes = new ArrayList<>();
        outlines.forEach((outline, count) -> {
            if (outline.contains(" /")) {
                routes.add(new Route(outline, outline.split("/", -1), count));
            } else {
                names.put(
                        outline,
                        interfaces > 1 ? outline.replace('#', '.') : outline.substring(outline.indexOf('#') + 1));
            }
        });
        joinRareSteps(routes, 1);
        routes.forEach(route -> names.put(route.outline(), String.join("/", route.steps())));
        return names;
    }

    /** The names that a report lists by themselves, the most frequent first. All the rest are {@link #OTHER}. */
    public static List<String> listed(Map<String, Long> counts) {
        return counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue(Comparator.reverseOrder())
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(counts.size() > MAX_NAMES ? MAX_NAMES - 1 : MAX_NAMES)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Takes the whole name, a method without its service, an HTTP method alone or a path alone, in any letter case. */
    public static boolean matches(String typed, String name) {
        String wanted = typed.strip().toLowerCase(Locale.ROOT);
        String whole = name.toLowerCase(Locale.ROOT);
        return whole.equals(wanted)
                || (whole.contains(" /")
                        ? whole.startsWith(wanted + " /") || whole.endsWith(" " + wanted)
                        : whole.endsWith("." + wanted) || whole.endsWith("/" + wanted) || wanted.endsWith("." + whole));
    }

    /** Its first step is the HTTP method. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Route(String outline, String[] steps, long count) {}

    /** Takes routes whose steps before this depth are the same. */
    private static void joinRareSteps(List<Route> routes, int depth) {
        List<Route> longer =
                routes.stream().filter(route -> route.steps().length > depth).toList();
        Map<String, Long> counts = longer.stream()
                .collect(Collectors.groupingBy(route -> route.steps()[depth], Collectors.summingLong(Route::count)));
        if (counts.size() > MOST_PLAIN_STEPS) {
            long all = longer.stream().mapToLong(Route::count).sum();
            Set<String> rare = counts.entrySet().stream()
                    .filter(step -> step.getValue() < RARE_SHARE * all)
                    .map(Map.Entry::getKey)
                    .collect(Collectors.toSet());
            longer.stream()
                    .filter(route -> rare.contains(route.steps()[depth]))
                    .forEach(route -> route.steps()[depth] = ID);
        }
        if (depth < MAX_DEPTH) {
            longer.stream()
                    .collect(Collectors.groupingBy(route -> route.steps()[depth]))
                    .values()
                    .forEach(same -> joinRareSteps(same, depth + 1));
        }
    }
}
