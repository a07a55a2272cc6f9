package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.Expectation;
import rpcbench.load.protocol.ReplyCheck;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.model.file.TextFile;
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
            return List.of(new RequestSpec(method, file, wholeFile(sources, file), check));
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

    private static List<Expectation> expected(Target method) {
        List<Expectation> expected =
                method.all(TargetKey.EXPECT).stream().map(Expectation::parse).toList();
        Set<JsonPointer> named = new HashSet<>();
        for (Expectation each : expected) {
            if (!each.negated() && !named.add(each.pointer())) {
                throw new BadInputException(
                        "expect names " + Words.quote(each.pointer().toString())
                                + " twice; to allow several values, write /pointer in a,b");
            }
        }
        return expected;
    }

    /** JSON that an editor saved with a byte order mark, or as UTF-16, is sent as UTF-8. Any other file is sent as it is. */
    private static ByteBuffer wholeFile(TargetFiles sources, String file) {
        byte[] bytes = sources.bytes(file);
        if (TextFile.hasByteOrderMark(bytes)) {
            try {
                ByteBuffer text = ByteBuffer.wrap(sources.text(file).strip().getBytes(UTF_8));
                return HttpEncoder.looksLikeJson(text) ? text : ByteBuffer.wrap(bytes);
            } catch (BadInputException notText) {
                return ByteBuffer.wrap(bytes);
            }
        }
        return ByteBuffer.wrap(bytes);
    }

    private static ByteBuffer base64(String typed) {
        try {
            return ByteBuffer.wrap(Base64.getDecoder().decode(typed.replaceAll("\\s", "")));
        } catch (IllegalArgumentException e) {
            throw new BadInputException("data-base64 is not base64");
        }
    }
}
