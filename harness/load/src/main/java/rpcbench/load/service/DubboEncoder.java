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
        Requests<JavaCalls.Checked> calls = RequestEncoding.unkept(requests, request -> {
            Map<String, String> attachments = attachments(request);
            String service = service(target, request.method());
            return request.fromExactJson("[]", json -> style.call(service, request, json, attachments));
        });
        return endpoint -> servers.javaCalls(endpoint, calls);
    }

    /** A method may name its own interface, and still has the context path of the target's. */
    private static String service(Target target, Target method) {
        String own = method.get(TargetKey.INTERFACE);
        String shared = target.find(TargetKey.INTERFACE).orElse("").strip();
        return own.contains("/") ? own : shared.substring(0, shared.lastIndexOf('/') + 1) + own;
    }

    /** The interface's name, without any context path. */
    static String interfaceName(Target target) {
        String service = target.get(TargetKey.INTERFACE);
        return service.substring(service.lastIndexOf('/') + 1);
    }

    /** The method's name, without any class before it. */
    static String methodName(Target method) {
        String name = method.get(TargetKey.METHOD);
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private static Map<String, String> attachments(RequestSpec request) {
        Map<String, String> attachments = new HashMap<>();
        request.pairs(TargetKey.ATTACHMENTS, "=").forEach(pair -> attachments.put(pair.getKey(), pair.getValue()));
        Stream.of(TargetKey.GROUP, TargetKey.VERSION)
                .forEach(key -> request.method().find(key).ifPresent(value -> attachments.put(key.toString(), value)));
        return attachments;
    }
}
