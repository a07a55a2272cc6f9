package rpcbench.load.service;

import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import rpcbench.core.Endpoint;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** Adds advice to those messages of a Dubbo provider that do not say what to change. */
final class DubboHints {
    /** Each version of Dubbo, and each of its protocols, has its own words for a service that it does not export. */
    private static final Pattern NOT_EXPORTED =
            Pattern.compile("(?i)Not found exported service|Service not found|Service \\S+ with version \\S+ not found"
                    + "|Invoker (for gRPC )?not found|Fail to decode request due to: RpcInvocation");

    /** Dubbo quotes a provider's whole URL before the cause of an error. Its query is long, and may hold a token. */
    private static final Pattern URL_QUERY = Pattern.compile("(\\w://[^\\s?]+)\\?\\S*[^\\s,.]");

    private static final int DEFAULT_LIMIT_BYTES = 8 << 20;

    private DubboHints() {}

    /** Why a provider may have given no reply. Triple widens a stream's window only after a whole message. */
    static Optional<String> silence(Endpoint.Scheme scheme, int requestBytes) {
        return requestBytes <= DEFAULT_LIMIT_BYTES
                ? Optional.empty()
                : Optional.ofNullable(
                        switch (scheme) {
                            case TRI ->
                                "a Triple provider stops reading a request that is larger than its window, 8m by default: raise its dubbo.protocol.triple.initial-window-size";
                            case DUBBO ->
                                "a Dubbo provider drops a request that is larger than its payload limit, 8m by default: raise its dubbo.protocol.payload";
                            default -> null;
                        });
    }

    static UnaryOperator<String> of(Target target) {
        if (!target.callsJava()) {
            return message -> message;
        }
        String hint =
                "the provider may export no such service: check --interface, --group (%s) and --version (%s). It says: "
                        .formatted(
                                target.find(TargetKey.GROUP).orElse("not given"),
                                target.find(TargetKey.VERSION).orElse("not given"));
        return message -> (NOT_EXPORTED.matcher(message).find() ? hint : "")
                + URL_QUERY.matcher(message).replaceAll("$1");
    }
}
