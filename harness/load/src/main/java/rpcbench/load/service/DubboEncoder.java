package rpcbench.load.service;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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

    static RequestEncoder of(Target target, List<RequestSpec> requests, TargetServers servers, CallStyle style) {
        String service = target.get(TargetKey.INTERFACE);
        Requests<JavaCalls.Checked> calls = RequestEncoding.of(requests, request -> {
            Map<String, String> attachments = attachments(request);
            return request.fromExactJson("[]", json -> style.call(service, request, json, attachments));
        });
        return endpoint -> servers.javaCalls(endpoint, calls);
    }

    /** The interface's name, without any context path. */
    static String interfaceName(Target target) {
        return target.get(TargetKey.INTERFACE).replaceFirst(".*/", "");
    }

    /** The method's name, without any class before it. */
    static String methodName(Target method) {
        return method.get(TargetKey.METHOD).replaceFirst(".*\\.", "");
    }

    private static Map<String, String> attachments(RequestSpec request) {
        Map<String, String> attachments = new HashMap<>();
        request.pairs(TargetKey.ATTACHMENTS, "=").forEach(pair -> attachments.put(pair.getKey(), pair.getValue()));
        Stream.of(TargetKey.GROUP, TargetKey.VERSION)
                .forEach(key -> request.method().find(key).ifPresent(value -> attachments.put(key.toString(), value)));
        return attachments;
    }
}
