package rpcbench.model.service;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.wire.Json;
import rpcbench.wire.Units;
import tools.jackson.core.JacksonException;

/** Finds what a target can send as it is written, but what its author probably did not mean. */
public final class TargetWarnings {
    private static final Pattern SHELL_VARIABLE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)(?::?-[^}]*)?}");
    private static final List<TargetKey> SENT =
            List.of(TargetKey.URL, TargetKey.PATH, TargetKey.HEADERS, TargetKey.ATTACHMENTS, TargetKey.DATA);

    private TargetWarnings() {}

    /** Takes a target whose curl and header files have been read into it. */
    public static List<String> of(Target target, TargetFiles sources) {
        return target.methods().stream()
                .flatMap(method -> Stream.concat(shellVariables(method), linesThatAreNotJson(method, sources)))
                .distinct()
                .toList();
    }

    private static Stream<String> shellVariables(Target method) {
        return SENT.stream()
                .flatMap(key -> method.all(key).stream()
                        .flatMap(value -> SHELL_VARIABLE.matcher(value).results())
                        .map(found -> "${%s} in the %s is sent as it is written, and is not read from the environment"
                                .formatted(found.group(1), key)));
    }

    /** The other protocols encode each line, and so refuse one that is not JSON. */
    private static Stream<String> linesThatAreNotJson(Target method, TargetFiles sources) {
        String data = method.find(TargetKey.DATA).orElse("");
        if (!data.matches("(?is)@.*\\.(jsonl|ndjson)")
                || !sources.exists(data.substring(1))
                || !(method.scheme().isHttp() || method.scheme().isWebSocket())) {
            return Stream.empty();
        }
        List<String> lines = sources.text(data.substring(1)).lines().toList();
        int[] wrong = IntStream.range(0, lines.size())
                .filter(line -> !isJson(lines.get(line)))
                .toArray();
        return wrong.length == 0
                ? Stream.empty()
                : Stream.of("%s:%d: this line is not JSON, and is sent as it is%s"
                        .formatted(
                                data.substring(1),
                                wrong[0] + 1,
                                wrong.length == 1 ? "" : "; so are " + Units.count(wrong.length - 1) + " more"));
    }

    private static boolean isJson(String line) {
        try {
            return Json.MAPPER.readTree(line) != null;
        } catch (JacksonException e) {
            return false;
        }
    }
}
