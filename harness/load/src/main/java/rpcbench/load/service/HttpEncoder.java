package rpcbench.load.service;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import rpcbench.load.protocol.Http2Adapter;
import rpcbench.load.protocol.HttpAdapter;
import rpcbench.load.protocol.HttpCall;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Words;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** HTTP requests. */
final class HttpEncoder {
    private HttpEncoder() {}

    static RequestEncoder of(Target target, List<RequestSpec> orders, Settings settings) {
        List<HttpCall> calls = orders.stream().map(HttpEncoder::call).toList();
        boolean http2 = target.is(TargetKey.HTTP2);
        return endpoint -> http2
                ? new Http2Adapter(endpoint, calls)
                : new HttpAdapter(endpoint, calls, settings.get(Keys.KEEP_ALIVE), settings.get(Keys.PIPELINE));
    }

    private static HttpCall call(RequestSpec order) {
        ByteBuffer body = Objects.requireNonNullElse(order.data(), ByteBuffer.allocate(0));
        String method = order.method()
                .find(TargetKey.METHOD)
                .orElse(order.data() == null ? "GET" : "POST")
                .strip()
                .toUpperCase(Locale.ROOT);
        String path = order.method()
                .find(TargetKey.PATH)
                .orElseGet(() -> order.method().endpoint().path());
        if (!method.matches("[A-Z-]+") || method.equals("CONNECT")) {
            throw new BadInputException("method " + Words.quote(method) + " is not an HTTP method such as GET or POST");
        } else if (!path.matches("\\p{Graph}*")) {
            throw new BadInputException("a path holds a space or a character that is not ASCII; percent-encode it");
        }
        List<Map.Entry<String, String>> headers = new ArrayList<>(order.pairs(TargetKey.HEADERS, ":"));
        if (headers.stream()
                .anyMatch(header -> header.getKey().equalsIgnoreCase("connection")
                        && header.getValue().equalsIgnoreCase("close"))) {
            throw new BadInputException("in place of the header Connection: close, set keep-alive to false");
        }
        if (body.hasRemaining()
                && !order.method().has(TargetKey.CURL)
                && headers.stream().noneMatch(header -> header.getKey().equalsIgnoreCase("content-type"))) {
            headers.add(Map.entry(
                    "Content-Type",
                    body.get(0) == '{' || body.get(0) == '['
                            ? "application/json"
                            : "application/x-www-form-urlencoded"));
        }
        return new HttpCall(method, path, headers, body, order.check());
    }
}
