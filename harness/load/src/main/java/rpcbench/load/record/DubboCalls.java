package rpcbench.load.record;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Json;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JsonNode;

/** Makes the line of a calls file for a Dubbo call, wherever it was seen. */
final class DubboCalls {
    /** Dubbo's own, and those of tracing, which belong to one call. */
    private static final Pattern NOT_REPLAYED = Pattern.compile(
            "(?i)path|interface|group|version|dubbo|timeout|timeout-countdown|_to|generic|input|async|id|remote\\.application"
                    + "|traceparent|tracestate|b3|x-b3-.*|sw8.*|uber-trace-id");

    private static final Pattern PAIR = Pattern.compile("[\\w.-]+=\\P{Cntrl}*");

    private DubboCalls() {}

    /** @param attachments with the call's group and version, if it has them */
    static Target of(
            String service, String method, List<String> types, JsonNode arguments, Map<String, String> attachments) {
        if (service.startsWith("org.apache.dubbo.") || method.equals("$echo")) {
            throw new NotReplayable("a call that Dubbo makes for itself");
        } else if (!arguments.isArray() || arguments.size() != types.size()) {
            throw new NotReplayable(method + ": its arguments are missing");
        } else if (method.equals("$invoke") || method.equals("$invokeAsync")) {
            if (!attachments.getOrDefault("generic", "true").equalsIgnoreCase("true")) {
                throw new NotReplayable("a generic call in another mode than generic=true");
            }
            return of(
                    service,
                    arguments.path(0).asString(),
                    arguments.path(1).valueStream().map(JsonNode::asString).toList(),
                    arguments.path(2).isNull() ? Json.MAPPER.createArrayNode() : arguments.path(2),
                    attachments);
        }
        return signature(service, method, types)
                .with(TargetKey.DATA, List.of(arguments.toString()))
                .with(TargetKey.GROUP, unlessDefault(attachments.get("group")))
                .with(TargetKey.VERSION, unlessDefault(attachments.get("version")))
                .with(
                        TargetKey.ATTACHMENTS,
                        attachments.entrySet().stream()
                                .filter(pair ->
                                        !NOT_REPLAYED.matcher(pair.getKey()).matches())
                                .map(pair -> pair.getKey() + "=" + pair.getValue())
                                .filter(PAIR.asMatchPredicate())
                                .sorted()
                                .toList());
    }

    static Target signature(String service, String method, List<String> types) {
        return new Target(Map.of(TargetKey.INTERFACE, List.of(service), TargetKey.METHOD, List.of(method)), List.of())
                .with(TargetKey.TYPES, types);
    }

    private static List<String> unlessDefault(@Nullable String value) {
        return value == null || value.isEmpty() || value.equals("0.0.0") ? List.of() : List.of(value);
    }
}
