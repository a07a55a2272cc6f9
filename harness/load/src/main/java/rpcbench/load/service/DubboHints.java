package rpcbench.load.service;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** Adds advice to those messages of a Dubbo provider that do not say what to change. */
final class DubboHints {
    /** Each version of Dubbo, and each of its protocols, has its own words for a service that it does not export. */
    private static final Pattern NOT_EXPORTED =
            Pattern.compile("(?i)Not found exported service|Service not found|Service \\S+ with version \\S+ not found"
                    + "|Invoker (for gRPC )?not found|Fail to decode request due to: RpcInvocation");

    private static final int TRIPLE_WINDOW_BYTES = 8 << 20;

    private DubboHints() {}

    /** Dubbo's Triple server widens a stream's window only after a whole message, so a larger one never arrives. */
    static Optional<String> tripleSilence(List<RequestSpec> requests) {
        return requests.stream()
                .map(RequestSpec::data)
                .filter(data -> data != null && data.remaining() > TRIPLE_WINDOW_BYTES)
                .findFirst()
                .map(data -> "a Triple provider stops reading a request that is larger than its window, 8m by default:"
                        + " raise its dubbo.protocol.triple.initial-window-size");
    }

    static UnaryOperator<String> of(Target target) {
        if (!target.has(TargetKey.INTERFACE)) {
            return message -> message;
        }
        String hint =
                "the provider may export no such service: check --interface, --group (%s) and --version (%s). It says: "
                        .formatted(
                                target.find(TargetKey.GROUP).orElse("not given"),
                                target.find(TargetKey.VERSION).orElse("not given"));
        return message -> NOT_EXPORTED.matcher(message).find() ? hint + message : message;
    }
}
