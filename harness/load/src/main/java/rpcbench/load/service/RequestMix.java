package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.ReplyCheck;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Units;
import rpcbench.wire.Words;
import rpcbench.wire.settings.Syntax;
import tools.jackson.core.JsonPointer;

/** Every request of a target, and the order in which they are made. */
record RequestMix(List<RequestSpec> orders, WeightedRotation deck) {
    private static final int MAX_LINES = 100_000;
    private static final Syntax<Integer> WEIGHT = Syntax.count(1, 10_000);

    static RequestMix of(Target target, TargetFiles sources, @Nullable Consumer<String> printer) {
        List<RequestSpec> orders = new ArrayList<>();
        List<WeightedRotation.Method> methods = new ArrayList<>();
        for (Target method : target.methods()) {
            List<RequestSpec> own =
                    orders(method, sources, new ReplyCheck(statuses(method), expected(method), printer));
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
                    own.size()));
            orders.addAll(own);
        }
        return new RequestMix(orders, new WeightedRotation(methods));
    }

    private static List<RequestSpec> orders(Target method, TargetFiles sources, ReplyCheck check) {
        String data = method.find(TargetKey.DATA).orElse(null);
        if (data == null || !data.startsWith("@")) {
            return List.of(new RequestSpec(
                    method, "data", data == null ? null : ByteBuffer.wrap(data.getBytes(UTF_8)), check));
        }
        String file = data.substring(1);
        if (!file.matches("(?is).*\\.(jsonl|ndjson)")) {
            return List.of(new RequestSpec(method, file, ByteBuffer.wrap(sources.bytes(file)), check));
        }
        List<String> lines = sources.text(file).lines().toList();
        List<RequestSpec> orders = IntStream.range(0, lines.size())
                .filter(line -> !lines.get(line).isBlank())
                .limit(MAX_LINES + 1)
                .mapToObj(line -> new RequestSpec(
                        method,
                        file + ":" + (line + 1),
                        ByteBuffer.wrap(lines.get(line).strip().getBytes(UTF_8)),
                        check))
                .toList();
        if (orders.isEmpty() || orders.size() > MAX_LINES) {
            throw new BadInputException(
                    file + ": the file must hold from 1 to " + Units.count(MAX_LINES) + " requests, one a line");
        }
        return orders;
    }

    private static IntPredicate statuses(Target method) {
        BitSet accepted = new BitSet();
        for (String typed : method.listed(TargetKey.EXPECT_STATUS)) {
            if (!typed.matches("(?i)[2-5](\\d\\d|xx)")) {
                throw new BadInputException(
                        "expect-status " + Words.quote(typed) + " is not a status such as 404, or a class such as 3xx");
            }
            accepted.set(
                    Integer.parseInt(typed.replaceAll("\\D", "0")), Integer.parseInt(typed.replaceAll("\\D", "9")) + 1);
        }
        return accepted.isEmpty() ? ReplyCheck.NONE.statuses() : accepted::get;
    }

    private static Map<JsonPointer, String> expected(Target method) {
        Map<JsonPointer, String> expected = new LinkedHashMap<>();
        for (String typed : method.all(TargetKey.EXPECT)) {
            String[] parts = typed.strip().split("\\s*=\\s*", 2);
            if (parts.length < 2 || !parts[0].matches("(/.*)?")) {
                throw new BadInputException("expect " + Words.quote(typed)
                        + " is not /json/pointer=value; for the whole reply, write =value");
            } else if (expected.put(JsonPointer.compile(parts[0]), parts[1]) != null) {
                throw new BadInputException("expect names " + Words.quote(parts[0]) + " twice");
            }
        }
        return expected;
    }
}
