package rpcbench.load.service;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.load.protocol.Invocation;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.load.variables.Escape;
import rpcbench.model.service.TargetKey;
import rpcbench.schema.UntypedText;
import tools.jackson.databind.JsonNode;

/** Dubbo's generic invocation, which names a method and passes maps and lists for its objects. */
final class GenericCallEncoder implements DubboEncoder.CallStyle {
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("byte", 8, "short", 16, "int", 32, "integer", 32, "long", 64, "biginteger", Integer.MAX_VALUE);

    private final Map<List<String>, List<String>> typeNames = new ConcurrentHashMap<>();

    @Override
    public JavaCalls.Checked call(
            String service, RequestSpec request, JsonNode arguments, Map<String, String> attachments) {
        String[] types = typeNames
                .computeIfAbsent(
                        request.method().all(TargetKey.TYPES), unseen -> DubboEncoder.typeNames(request.method()))
                .toArray(String[]::new);
        if (!arguments.isArray() || arguments.size() != types.length) {
            throw new BadInputException(
                    "expected an array with one value for each of the types, of which there are " + types.length);
        }
        Map<String, String> all = new HashMap<>(attachments);
        all.putIfAbsent("generic", "true");
        return new JavaCalls.Checked(
                new Invocation(
                        service,
                        "$invoke",
                        List.of(String.class, String[].class, Object[].class),
                        List.of(
                                DubboEncoder.methodName(request.method()),
                                types,
                                IntStream.range(0, types.length)
                                        .mapToObj(index -> argument(arguments.get(index), types[index]))
                                        .toArray()),
                        all),
                request.check(),
                JavaCalls.View.PLAIN);
    }

    /** A variable that is a whole argument takes the parameter's type, which is the only type that a generic call knows. */
    private static @Nullable Object argument(JsonNode json, String type) {
        if (!(json instanceof UntypedText text)) {
            return plain(json);
        }
        String name = type.startsWith("java.") || type.indexOf('.') < 0
                ? type.substring(type.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)
                : "";
        JsonNode literal = text.asLiteral();
        Integer bits = INTEGER_BITS.get(name);
        boolean fits;
        if (bits != null) {
            fits = literal.isIntegralNumber() && literal.bigIntegerValue().bitLength() < bits;
        } else if (name.equals("float") || name.equals("double") || name.equals("bigdecimal")) {
            fits = literal.isNumber();
        } else if (name.equals("boolean")) {
            fits = literal.isBoolean();
        } else {
            return name.equals("string") ? text.stringValue() : plain(text);
        }
        if (!fits) {
            throw new BadInputException(
                    "expected a value of the type " + type + ", not the value of " + text.written());
        }
        return name.startsWith("big") ? literal.asString() : plain(literal);
    }

    /** A decimal is a double, unless that would lose digits, even a trailing zero. */
    private static @Nullable Object plain(JsonNode json) {
        if (json instanceof UntypedText text) {
            return text.wasQuoted() || !Escape.isJsonLiteral(text.stringValue())
                    ? text.stringValue()
                    : plain(text.asLiteral());
        } else if (json.isObject()) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            json.forEachEntry((name, value) -> fields.put(name, plain(value)));
            return fields;
        } else if (json.isArray()) {
            return json.valueStream().map(GenericCallEncoder::plain).collect(Collectors.toCollection(ArrayList::new));
        } else if (json.isFloatingPointNumber()) {
            double near = json.decimalValue().doubleValue();
            return Double.isFinite(near)
                            && BigDecimal.valueOf(near)
                                    .toString()
                                    .equals(json.decimalValue().toString())
                    ? (Object) near
                    : json.decimalValue();
        }
        return Json.MAPPER.treeToValue(json, Object.class);
    }
}
