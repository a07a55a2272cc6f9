package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.WebSocketAdapter;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.Endpoint;
import rpcbench.wire.Payloads;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/**
 * WebSocket messages.
 *
 * @param greetings how many messages the server sends by itself on a new connection
 */
record WebSocketEncoder(List<Map.Entry<String, String>> headers, List<WebSocketAdapter.Message> messages, int greetings)
        implements RequestEncoder {
    private static final Duration LISTENING = Duration.ofMillis(300);

    static RequestEncoder of(List<RequestSpec> orders, Settings settings) {
        ByteBuffer filler =
                ByteBuffer.wrap(Payloads.of(settings.get(Keys.PAYLOAD), 0).getBytes(US_ASCII));
        return new WebSocketEncoder(
                orders.get(0).pairs(TargetKey.HEADERS, ":"),
                orders.stream()
                        .map(order -> new WebSocketAdapter.Message(
                                Objects.requireNonNullElse(order.data(), filler), order.check()))
                        .toList(),
                0);
    }

    @Override
    public ProtocolAdapter adapter(Endpoint endpoint) {
        return new WebSocketAdapter(endpoint, headers, messages, greetings);
    }

    /** A greeting that was taken for a reply would make every reply after it look early. */
    @Override
    public RequestEncoder completedBy(Endpoint server, UnaryOperator<ProtocolAdapter> secured) {
        WebSocketAdapter listener = new WebSocketAdapter(server, headers, messages, 0);
        Probe.listen(server, secured.apply(listener), LISTENING);
        return new WebSocketEncoder(headers, messages, listener.unasked());
    }
}
