package rpcbench.load.service;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.load.protocol.Requests;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JsonNode;

/** Calls of a user's Java interface, on Dubbo's protocol or on Triple. */
final class DubboEncoder {
    private DubboEncoder() {}

    /** How a call carries its arguments: generically, or as the interface's own types. */
    interface CallStyle {
        /** The service is the interface's name, after the provider's context path if it has one. */
        JavaCalls.Checked call(
                String service, RequestSpec request, JsonNode arguments, Map<String, String> attachments);
    }

    static RequestEncoder of(Target target, List<RequestSpec> requests, Settings settings, CallStyle style) {
        String service = target.get(TargetKey.INTERFACE);
        Requests<JavaCalls.Checked> calls = RequestEncoding.of(requests, request -> {
            Map<String, String> attachments = attachments(request);
            return request.fromExactJson("[]", json -> style.call(service, request, json, attachments));
        });
        return endpoint -> JavaCalls.of(endpoint, TargetPreparer.isSecure(target), settings, calls);
    }

    /** The interface's name, without any context path. */
    static String interfaceName(Target target) {
        return target.get(TargetKey.INTERFACE).replaceFirst(".*/", "");
    }

    /** The method's name, without any class before it. */
    static String methodName(Target method) {
        return method.get(TargetKey.METHOD).replaceFirst(".*\\.", "");
    }

    /** The parameter types that the user gave. The JDK's common types may go without their package, as in source. */
    static List<String> typeNames(Target method) {
        return method.listed(TargetKey.TYPES).stream()
                .map(type -> type.replaceFirst("<.*>", "")
                        .replaceFirst(
                                "^(?=(String|Object|Boolean|Byte|Character|Short|Integer|Long|Float|Double)\\b)",
                                "java.lang.")
                        .replaceFirst("^(?=(Collection|List|Set|Map|Date|UUID)\\b)", "java.util.")
                        .replaceFirst("^(?=Big(Decimal|Integer)\\b)", "java.math."))
                .toList();
    }

    private static Map<String, String> attachments(RequestSpec request) {
        Map<String, String> attachments = new HashMap<>();
        request.pairs(TargetKey.ATTACHMENTS, "=").forEach(pair -> attachments.put(pair.getKey(), pair.getValue()));
        Stream.of(TargetKey.GROUP, TargetKey.VERSION)
                .forEach(key -> request.method().find(key).ifPresent(value -> attachments.put(key.toString(), value)));
        return attachments;
    }
}
