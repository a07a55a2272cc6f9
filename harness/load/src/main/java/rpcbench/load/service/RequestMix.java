package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Syntax;
import rpcbench.load.protocol.ReplyCheck;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.load.variables.CsvTable;
import rpcbench.load.variables.Variables;
import rpcbench.model.file.TextFile;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** Every request of a target, and the order in which they are made. */
record RequestMix(List<RequestSpec> requests, WeightedRotation rotation) {
    private static final int MAX_LINES = 100_000;
    private static final Syntax<Integer> WEIGHT = Syntax.count(1, 10_000);

    static RequestMix of(Target target, TargetFiles sources, Variables variables, @Nullable Consumer<String> printer) {
        List<RequestSpec> requests = new ArrayList<>();
        List<WeightedRotation.Method> methods = new ArrayList<>();
        for (Target method : target.methods()) {
            List<RequestSpec> own = requests(method, sources, ReplyChecks.of(method, variables, printer)).stream()
                    .map(request -> variables.isEmpty()
                            ? request
                            : RequestEncoding.sample(new RequestTemplate(request, variables)))
                    .toList();
            String name = method.find(TargetKey.NAME)
                    .orElse(Stream.concat(
                                    method.find(TargetKey.METHOD).stream(),
                                    method.find(TargetKey.PATH).map(Credentials::maskUrl).stream())
                            .collect(Collectors.joining(" ")));
            boolean taken = name.isEmpty()
                    || methods.stream().anyMatch(other -> other.name().equals(name));
            methods.add(new WeightedRotation.Method(
                    taken ? (name + " (" + (methods.size() + 1) + ")").strip() : name,
                    method.parse(TargetKey.WEIGHT, WEIGHT).orElse(1),
                    own.size(),
                    own.stream().allMatch(RequestSpec::isAlwaysNew)));
            requests.addAll(own);
        }
        return withRows(target, requests, new WeightedRotation(methods), variables);
    }

    /** Where the target has a CSV file, each request also takes one of its rows. */
    static RequestMix withRows(
            Target target, List<RequestSpec> requests, WeightedRotation rotation, Variables variables) {
        CsvTable table = variables.table().orElse(null);
        if (table == null) {
            return new RequestMix(requests, rotation);
        } else if (requests.stream().noneMatch(request -> usesColumn(request, variables))) {
            throw new BadInputException(
                    table.file()
                            + ": no request uses any of its columns; a row above the values must name them, and a request uses one as {{name}}");
        }
        return new RequestMix(requests, rotation.withRows(table.file(), table.rows(), !target.is(TargetKey.CSV_ONCE)));
    }

    /** The options of each method as they were written, in the order of the rotation. */
    List<Target> methods() {
        return IntStream.range(0, rotation.names().size())
                .mapToObj(method -> requests.get(rotation.firstRequest(method)))
                .map(first -> first.filled() == null
                        ? first.method()
                        : first.filled().template().written().method())
                .toList();
    }

    int largestDataBytes() {
        return requests.stream()
                .map(RequestSpec::data)
                .filter(Objects::nonNull)
                .mapToInt(ByteBuffer::remaining)
                .max()
                .orElse(0);
    }

    static boolean usesColumn(RequestSpec request, Variables variables) {
        RequestSpec.Filled filled = request.filled();
        String expected = String.join(" ", request.method().all(TargetKey.EXPECT));
        return variables.columns().stream()
                .anyMatch(column ->
                        (filled != null && filled.template().used().contains(column)) || column.isNamedIn(expected));
    }

    private static List<RequestSpec> requests(Target method, TargetFiles sources, ReplyCheck check) {
        String data = method.find(TargetKey.DATA).orElse(null);
        if (data == null || !data.startsWith("@")) {
            return List.of(new RequestSpec(
                    method,
                    "data",
                    data == null
                            ? method.find(TargetKey.DATA_BASE64)
                                    .map(RequestMix::base64)
                                    .orElse(null)
                            : ByteBuffer.wrap(data.getBytes(UTF_8)),
                    check));
        }
        String file = data.substring(1);
        if (!file.matches("(?is).*\\.(jsonl|ndjson)")) {
            return List.of(new RequestSpec(method, file, wholeFile(method, sources, file), check));
        }
        List<String> lines = sources.text(file).lines().toList();
        List<RequestSpec> requests = IntStream.range(0, lines.size())
                .filter(line -> !lines.get(line).isBlank())
                .limit(MAX_LINES + 1)
                .mapToObj(line -> new RequestSpec(
                        method,
                        file + ":" + (line + 1),
                        ByteBuffer.wrap(lines.get(line).strip().getBytes(UTF_8)),
                        check))
                .toList();
        if (requests.isEmpty() || requests.size() > MAX_LINES) {
            throw new BadInputException(
                    file + ": the file must hold from 1 to " + Units.count(MAX_LINES) + " requests, one a line");
        }
        return requests;
    }

    /** JSON is text, and is sent as UTF-8. An HTTP body or a WebSocket message from any other file is sent as it is. */
    private static ByteBuffer wholeFile(Target method, TargetFiles sources, String file) {
        boolean takesBytes = (method.scheme().isHttp() && !method.isThriftOverHttp())
                || method.scheme().isWebSocket();
        return ByteBuffer.wrap(
                takesBytes && !file.matches("(?is).*\\.json")
                        ? sources.bytes(file)
                        : TextFile.text(file, sources.bytes(file)).getBytes(UTF_8));
    }

    static ByteBuffer base64(String typed) {
        try {
            return ByteBuffer.wrap(Base64.getDecoder().decode(typed.replaceAll("\\s", "")));
        } catch (IllegalArgumentException e) {
            throw new BadInputException("data-base64 is not base64");
        }
    }
}
