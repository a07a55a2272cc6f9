package rpcbench.model.service;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.Units;
import tools.jackson.core.JacksonException;

/** Finds what a target can send as it is written, but what its author probably did not mean. */
public final class TargetWarnings {
    private static final Pattern SHELL_VARIABLE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)(?::?-[^}]*)?}");

    private TargetWarnings() {}

    /** Takes a target whose curl and header files have been read into it. */
    public static List<String> of(Target target, TargetFiles sources) {
        return Stream.concat(
                        undeclared(target, sources),
                        target.methods().stream()
                                .flatMap(method ->
                                        Stream.concat(shellVariables(method), linesThatAreNotJson(method, sources))))
                .distinct()
                .toList();
    }

    private static Stream<String> shellVariables(Target method) {
        return Placeholders.SENT.stream()
                .flatMap(key -> method.all(key).stream()
                        .flatMap(value -> SHELL_VARIABLE.matcher(value).results())
                        .map(found ->
                                "${%s} in the %s is sent as it is written, and is not read from the environment; use {{name}} with the var name=env:%s"
                                        .formatted(found.group(1), key, found.group(1))));
    }

    /** Only where some variable is declared, since a body may hold double braces for its own reasons. */
    private static Stream<String> undeclared(Target target, TargetFiles sources) {
        if (!Placeholders.areDeclaredBy(target)) {
            return Stream.empty();
        }
        Set<String> names = Placeholders.usedBy(target, sources);
        Stream.of(TargetKey.VARS, TargetKey.CAPTURE)
                .flatMap(key -> target.all(key).stream())
                .forEach(typed -> names.remove(typed.split("=", 2)[0].strip()));
        if (target.has(TargetKey.COMMAND)) {
            List.of(ServiceCommand.PORT, ServiceCommand.HOST).forEach(names::remove);
        }
        try {
            CsvFile.of(target, sources).ifPresent(file -> file.columns().forEach(names::remove));
        } catch (BadInputException refusedLater) {
            return Stream.empty();
        }
        return names.stream()
                .map(name -> "{{" + name
                        + "}} is not a var, a capture or a column of the csv, and is sent as it is written");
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
                .filter(line -> !isJson(
                        Placeholders.areDeclaredBy(method)
                                ? Placeholders.PATTERN.matcher(lines.get(line)).replaceAll("1")
                                : lines.get(line)))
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
