package rpcbench.load.service;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rpcbench.load.protocol.Invocation;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.load.protocol.Serial;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Json;
import rpcbench.wire.settings.Settings;

/** Dubbo's generic invocation, which names a method and passes maps and lists for its objects. */
final class GenericDialect {
    private GenericDialect() {}

    static Dialect of(Target target, List<Order> orders, Settings settings) {
        String service = target.get(TargetKey.INTERFACE);
        List<JavaCalls.Checked> calls = orders.stream()
                .map(order -> new JavaCalls.Checked(invocation(service, order), order.check()))
                .toList();
        return endpoint -> JavaCalls.of(endpoint, Scripts.isSecure(target), Serial.of(settings), calls);
    }

    private static Invocation invocation(String service, Order order) {
        Target method = order.method();
        String[] types = method.listed(TargetKey.TYPES).stream()
                .map(type -> type.replaceFirst("<.*>", ""))
                .toArray(String[]::new);
        Map<String, String> attachments = new HashMap<>(Map.of("generic", "true"));
        order.pairs(TargetKey.ATTACHMENTS, "=").forEach(pair -> attachments.put(pair.getKey(), pair.getValue()));
        Stream.of(TargetKey.GROUP, TargetKey.VERSION)
                .forEach(key -> method.find(key).ifPresent(value -> attachments.put(key.toString(), value)));
        Object[] arguments = order.fromJson("[]", json -> {
            if (!json.isArray() || json.size() != types.length) {
                throw new BadInputException(
                        "expected an array with one value for each of the types, of which there are " + types.length);
            }
            return Json.MAPPER.treeToValue(json, Object[].class);
        });
        return new Invocation(
                service,
                "$invoke",
                List.of(String.class, String[].class, Object[].class),
                List.of(method.get(TargetKey.METHOD).replaceFirst(".*\\.", ""), types, arguments),
                attachments);
    }
}
