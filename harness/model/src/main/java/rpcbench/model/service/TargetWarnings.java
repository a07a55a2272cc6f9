package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.model.file.TextFile;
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
                .flatMap(method -> Stream.of(
                                shellVariables(method),
                                undeclared(method, sources),
                                linesThatAreNotJson(method, sources))
                        .flatMap(each -> each))
                .distinct()
                .toList();
    }

    private static Stream<String> shellVariables(Target method) {
        return SENT.stream()
                .flatMap(key -> method.all(key).stream()
                        .flatMap(value -> SHELL_VARIABLE.matcher(value).results())
                        .map(found ->
                                "${%s} in the %s is sent as it is written, and is not read from the environment; use {{name}} with the var name=env:%s"
                                        .formatted(found.group(1), key, found.group(1))));
    }

    /** Only where some variable is declared, since a body may hold double braces for its own reasons. */
    private static Stream<String> undeclared(Target method, TargetFiles sources) {
        if (!Placeholders.areDeclaredBy(method)) {
            return Stream.empty();
        }
        Set<String> declared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Stream.of(TargetKey.VARS, TargetKey.CAPTURE)
                .flatMap(key -> method.all(key).stream())
                .forEach(typed -> declared.add(typed.split("=", 2)[0].strip()));
        String header =
                method.find(TargetKey.CSV).map(file -> header(file, sources)).orElse("");
        Stream<String> dataFile = method
                .find(TargetKey.DATA)
                .filter(data -> data.startsWith("@") && sources.exists(data.substring(1)))
                .map(data -> new String(sources.bytes(data.substring(1)), UTF_8))
                .stream();
        return Stream.concat(
                        Stream.concat(SENT.stream(), Stream.of(TargetKey.EXPECT))
                                .flatMap(key -> method.all(key).stream()),
                        dataFile)
                .flatMap(text -> Placeholders.PATTERN.matcher(text).results())
                .map(found -> found.group(1).strip())
                .distinct()
                .filter(name -> !declared.contains(name)
                        && !Pattern.compile("(?iu)(^|[,;\\t])[\\s\"]*" + Pattern.quote(name) + "[\\s\"]*([,;\\t]|$)")
                                .matcher(header)
                                .find())
                .map(name -> "{{" + name
                        + "}} is not a var, a capture or a column of the csv, and is sent as it is written");
    }

    /** The first line that is not empty. A file that cannot be read is refused later, with its reason. */
    private static String header(String file, TargetFiles sources) {
        try {
            return new BufferedReader(TextFile.reader(sources.bytes(file, TargetFiles.MAX_CSV_BYTES)))
                    .lines()
                    .filter(line -> !line.matches("[\\s,\"]*"))
                    .findFirst()
                    .orElse("");
        } catch (BadInputException | UncheckedIOException unreadable) {
            return "";
        }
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
