package rpcbench.load.service;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.Invocation;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Json;
import rpcbench.wire.settings.Settings;
import tools.jackson.databind.JsonNode;

/** Dubbo's generic invocation, which names a method and passes maps and lists for its objects. */
final class GenericCallEncoder {
    private GenericCallEncoder() {}

    static RequestEncoder of(Target target, List<RequestSpec> requests, Settings settings) {
        String service = target.get(TargetKey.INTERFACE);
        List<JavaCalls.Checked> calls = requests.stream()
                .map(request ->
                        new JavaCalls.Checked(invocation(service, request), request.check(), JavaCalls.View.PLAIN))
                .toList();
        return endpoint -> JavaCalls.of(endpoint, TargetPreparer.isSecure(target), settings, calls);
    }

    private static Invocation invocation(String service, RequestSpec request) {
        Target method = request.method();
        String[] types = method.listed(TargetKey.TYPES).stream()
                .map(type -> fullName(type.replaceFirst("<.*>", "")))
                .toArray(String[]::new);
        Map<String, String> attachments = new HashMap<>(Map.of("generic", "true"));
        request.pairs(TargetKey.ATTACHMENTS, "=").forEach(pair -> attachments.put(pair.getKey(), pair.getValue()));
        Stream.of(TargetKey.GROUP, TargetKey.VERSION)
                .forEach(key -> method.find(key).ifPresent(value -> attachments.put(key.toString(), value)));
        Object[] arguments = request.fromExactJson("[]", json -> {
            if (!json.isArray() || json.size() != types.length) {
                throw new BadInputException(
                        "expected an array with one value for each of the types, of which there are " + types.length);
            }
            return json.valueStream().map(GenericCallEncoder::plain).toArray();
        });
        return new Invocation(
                service,
                "$invoke",
                List.of(String.class, String[].class, Object[].class),
                List.of(method.get(TargetKey.METHOD).replaceFirst(".*\\.", ""), types, arguments),
                attachments);
    }

    /** The JDK's common types may go without their package, as they do in source. */
    private static String fullName(String type) {
        return type.replaceFirst(
                        "^(?=(String|Object|Boolean|Byte|Character|Short|Integer|Long|Float|Double)\\b)", "java.lang.")
                .replaceFirst("^(?=(Collection|List|Set|Map|Date|UUID)\\b)", "java.util.")
                .replaceFirst("^(?=Big(Decimal|Integer)\\b)", "java.math.");
    }

    /** A decimal is a double, unless that would lose digits, even a trailing zero. */
    private static @Nullable Object plain(JsonNode json) {
        if (json.isObject()) {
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
