package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Payloads;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Syntax;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.Requests;
import rpcbench.load.protocol.WebSocketAdapter;
import rpcbench.load.variables.Variable;
import rpcbench.model.service.TargetKey;

/**
 * WebSocket messages.
 *
 * @param path with its query, and with its variables filled in
 * @param greetings how many messages the server sends by itself on a new connection
 */
record WebSocketEncoder(
        String path,
        List<Map.Entry<String, String>> headers,
        Requests<WebSocketAdapter.Message> messages,
        int greetings)
        implements RequestEncoder {
    private static final Duration LISTENING = Duration.ofMillis(300);

    private enum MessageType {
        TEXT,
        BINARY
    }

    static RequestEncoder of(List<RequestSpec> requests, Settings settings) {
        ByteBuffer filler =
                ByteBuffer.wrap(Payloads.of(settings.get(Keys.PAYLOAD), 0).getBytes(US_ASCII));
        RequestSpec.Filled filled = requests.get(0).filled();
        for (Variable variable :
                filled == null ? List.<Variable>of() : filled.template().usedOutsideData()) {
            if (variable.kind() != Variable.Kind.SECRET) {
                throw new BadInputException(
                        variable
                                + " changes, but a WebSocket's URL and headers are sent only when it opens; use it in the data");
            }
        }
        return new WebSocketEncoder(
                requests.get(0).method().httpPath(),
                requests.get(0).pairs(TargetKey.HEADERS, ":"),
                RequestEncoding.of(
                        requests, request -> message(request, Objects.requireNonNullElse(request.data(), filler))),
                0);
    }

    /** Many binary messages, such as short protobuf ones, are valid UTF-8. Their control characters show what they are. */
    private static WebSocketAdapter.Message message(RequestSpec request, ByteBuffer bytes) {
        ByteBuf view = Unpooled.wrappedBuffer(bytes);
        boolean utf8 = ByteBufUtil.isText(view, UTF_8);
        boolean printable = view.forEachByte(each -> each < 0 || each >= ' ' || "\t\r\n".indexOf(each) >= 0) < 0;
        MessageType type = request.method()
                .parse(TargetKey.MESSAGE_TYPE, Syntax.choice(MessageType.class))
                .orElse(utf8 && printable ? MessageType.TEXT : MessageType.BINARY);
        if (type == MessageType.TEXT && !utf8) {
            throw new BadInputException(request.place() + ": a text message must be UTF-8, and this is not");
        }
        return new WebSocketAdapter.Message(bytes, type == MessageType.BINARY, request.check());
    }

    @Override
    public ProtocolAdapter adapter(Endpoint endpoint) {
        return new WebSocketAdapter(withPath(endpoint), headers, messages, greetings);
    }

    /** A greeting that was taken for a reply would make every reply after it look early. */
    @Override
    public RequestEncoder completedBy(Endpoint server, UnaryOperator<ProtocolAdapter> secured) {
        WebSocketAdapter listener = new WebSocketAdapter(withPath(server), headers, messages, 0);
        Probe.listen(server, secured.apply(listener), LISTENING);
        return new WebSocketEncoder(path, headers, messages, listener.unsolicited());
    }

    private Endpoint withPath(Endpoint server) {
        return new Endpoint(server.scheme(), server.host(), server.port(), path);
    }
}
