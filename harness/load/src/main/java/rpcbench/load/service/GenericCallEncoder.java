package rpcbench.load.service;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.Invocation;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Json;
import tools.jackson.databind.JsonNode;

/** Dubbo's generic invocation, which names a method and passes maps and lists for its objects. */
final class GenericCallEncoder implements DubboEncoder.CallStyle {
    @Override
    public JavaCalls.Checked call(
            String service, RequestSpec request, JsonNode arguments, Map<String, String> attachments) {
        String[] types = DubboEncoder.typeNames(request.method()).toArray(String[]::new);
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
                                arguments
                                        .valueStream()
                                        .map(GenericCallEncoder::plain)
                                        .toArray()),
                        all),
                request.check(),
                JavaCalls.View.PLAIN);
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
