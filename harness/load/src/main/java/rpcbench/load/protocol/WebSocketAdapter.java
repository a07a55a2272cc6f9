package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;

/** Sends a message, and takes the next one that arrives as its reply. */
public final class WebSocketAdapter implements ProtocolAdapter {
    private final WebSocketClientProtocolConfig config;
    private final Requests<Message> messages;
    private final int greetings;
    private final AtomicInteger unsolicited = new AtomicInteger();

    /** One request. Unless it is binary, its bytes must be UTF-8. */
    public record Message(ByteBuffer bytes, boolean binary, ReplyCheck check) {}

    /** @param greetings how many messages a connection waits for before it counts as open */
    public WebSocketAdapter(
            Endpoint target, List<Map.Entry<String, String>> headers, Requests<Message> messages, int greetings) {
        this.greetings = greetings;
        this.messages = messages;
        HttpHeaders own = new DefaultHttpHeaders();
        headers.forEach(header -> own.add(header.getKey(), header.getValue()));
        String subprotocol = own.get("Sec-WebSocket-Protocol");
        config = WebSocketClientProtocolConfig.newBuilder()
                .webSocketUri(target.toString())
                .subprotocol(subprotocol)
                .customHeaders(own.remove("Sec-WebSocket-Protocol"))
                .generateOriginHeader(false)
                .maxFramePayloadLength(HttpCall.MAX_BODY_BYTES)
                // The engine owns every deadline.
                .handshakeTimeoutMillis(Units.MAX_TIME.toMillis())
                .forceCloseTimeoutMillis(0)
                .build();
    }

    @Override
    public Session attach(Channel channel, ReplyListener replies) {
        Exchange exchange = new Exchange(channel, replies);
        channel.pipeline()
                .addLast(
                        new HttpClientCodec(),
                        new HttpObjectAggregator(1 << 20),
                        new WebSocketClientProtocolHandler(config),
                        new WebSocketFrameAggregator(HttpCall.MAX_BODY_BYTES),
                        new Handshake((context, event) ->
                                event == WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE),
                        exchange);
        return exchange;
    }

    @Override
    public boolean tagsReplies() {
        return false;
    }

    /** How many messages have come on connections that had sent none. Any thread may ask. */
    public int unsolicited() {
        return unsolicited.get();
    }

    private final class Exchange extends SimpleChannelInboundHandler<WebSocketFrame> implements Session {
        private final Channel channel;
        private final ReplyListener replies;
        private final Queue<Integer> tags = new ArrayDeque<>(1);
        private int awaitedGreetings = greetings;
        private boolean hasSent;

        Exchange(Channel channel, ReplyListener replies) {
            this.channel = channel;
            this.replies = replies;
        }

        @Override
        public void write(long id) {
            hasSent = true;
            tags.add((int) id & TAG_MASK);
            Message message = messages.toSend(replies, id);
            ByteBuf bytes = Unpooled.wrappedBuffer(message.bytes());
            var unused = channel.write(
                    message.binary() ? new BinaryWebSocketFrame(bytes) : new TextWebSocketFrame(bytes),
                    channel.voidPromise());
        }

        @Override
        public void flush() {
            channel.flush();
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            if (awaitedGreetings == 0) {
                context.fireChannelActive();
            }
        }

        /** Skips greetings. An extra message after them ends the connection, since it would be taken for the next reply. */
        @Override
        protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
            if (!hasSent) {
                unsolicited.incrementAndGet();
                if (awaitedGreetings > 0 && --awaitedGreetings == 0) {
                    context.fireChannelActive();
                }
                return;
            }
            Integer tag = tags.poll();
            if (tag == null) {
                throw new BrokenReply(FailureKind.OUT_OF_SEQUENCE, "a message came that no request asked for");
            }
            long id = replies.claim(tag);
            if (id < 0) {
                return;
            }
            ReplyCheck check = messages.sample(replies.request(id)).check();
            if (check.readsReply()
                    || (check.readsOutcome(frame.content().readableBytes())
                            && frame.content().isReadable()
                            && frame.content().getByte(frame.content().readerIndex()) == '{')) {
                check.finishText(replies, id, frame.content().readableBytes(), frame.content(), UTF_8);
            } else {
                replies.succeeded(id, frame.content().readableBytes());
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.fireExceptionCaught(
                    cause instanceof WebSocketClientHandshakeException
                            ? new BrokenReply(FailureKind.STATUS, FailureKind.describe(cause))
                            : cause);
        }
    }
}
