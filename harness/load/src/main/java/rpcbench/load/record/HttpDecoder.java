package rpcbench.load.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Json;
import rpcbench.model.service.Target;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** HTTP/1 requests, and the replies that follow them in order. */
public final class HttpDecoder implements ConnectionDecoder {
    private static final int MAX_HEADER_BYTES = 64 << 10;
    private static final int MAX_KEPT_REPLY_BYTES = 64 << 10;

    private final CallQueue queue;
    private final Queue<Waiting> waiting = new ArrayDeque<>();
    private final Side requests =
            new Side(new HttpRequestDecoder(limits()), MessageDecoder.MAX_MESSAGE_BYTES, this::request);
    private final Side replies = new Side(new ReplyDecoder(), MAX_KEPT_REPLY_BYTES, this::reply);

    /** The client's bytes since the end of its last whole request. */
    private long unreadBytes;

    private record Waiting(CallQueue.Call call, boolean isHead) {}

    public HttpDecoder(CallQueue queue) {
        this.queue = queue;
    }

    @Override
    public void fromClient(ByteBuf bytes) {
        unreadBytes += bytes.readableBytes();
        requests.take(bytes);
        if (requests.broken) {
            queue.undecoded(unreadBytes);
            unreadBytes = 0;
        }
    }

    @Override
    public void fromServer(ByteBuf bytes) {
        replies.take(bytes);
        if (replies.broken) {
            stopWaiting();
        }
    }

    @Override
    public void closed() {
        queue.undecoded(unreadBytes);
        replies.close();
        requests.close();
        stopWaiting();
    }

    private static HttpDecoderConfig limits() {
        return new HttpDecoderConfig().setMaxInitialLineLength(MAX_HEADER_BYTES).setMaxHeaderSize(MAX_HEADER_BYTES);
    }

    private void request(HttpMessage head, byte @Nullable [] body) {
        HttpRequest request = (HttpRequest) head;
        if (request.protocolVersion().majorVersion() > 1) {
            requests.broken = true;
            return;
        }
        unreadBytes = 0;
        int bytes = request.uri().length() + 100 * request.headers().size() + (body == null ? 0 : body.length);
        waiting.add(new Waiting(
                queue.add(bytes, () -> call(request, body)), request.method().equals(HttpMethod.HEAD)));
        if (replies.broken) {
            stopWaiting();
        }
    }

    private static Target call(HttpRequest request, byte @Nullable [] body) {
        String method = request.method().name();
        if (body == null) {
            throw new NotReplayable(HttpCalls.name(method, request.uri()) + ": its body is past the limit of 16m");
        }
        List<Map.Entry<String, String>> headers = request.headers().entries().stream()
                .map(header -> Map.entry(header.getKey(), asUtf8(header.getValue())))
                .toList();
        return HttpCalls.request(method, asUtf8(request.uri()), headers, body);
    }

    /** Netty makes one character of each byte. */
    private static String asUtf8(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    private void reply(HttpMessage head, byte @Nullable [] body) {
        int status = ((HttpResponse) head).status().code();
        if (status == HttpResponseStatus.SWITCHING_PROTOCOLS.code()) {
            requests.broken = true;
            replies.broken = true;
        } else if (status >= 200 && !waiting.isEmpty()) {
            waiting.remove()
                    .call()
                    .answered(
                            body == null ? 0 : body.length,
                            call -> Outcomes.noted(HttpCalls.answered(call, status), json(body)));
        }
    }

    private static JsonNode json(byte @Nullable [] body) {
        try {
            return body == null ? Json.MAPPER.missingNode() : Json.MAPPER.readTree(body);
        } catch (JacksonException e) {
            return Json.MAPPER.missingNode();
        }
    }

    private void stopWaiting() {
        waiting.forEach(each -> each.call().unanswered());
        waiting.clear();
    }

    /** The reply to HEAD has a length and no body. */
    private final class ReplyDecoder extends HttpResponseDecoder {
        ReplyDecoder() {
            super(limits());
        }

        @Override
        protected boolean isContentAlwaysEmpty(HttpMessage reply) {
            Waiting oldest = waiting.peek();
            return (oldest != null && oldest.isHead()) || super.isContentAlwaysEmpty(reply);
        }
    }

    /** Gathers the parts of one side's messages. A body that is past the limit is given as null. */
    private static final class Side extends SimpleChannelInboundHandler<HttpObject> {
        private final EmbeddedChannel channel;
        private final int maxBodyBytes;
        private final BiConsumer<HttpMessage, byte @Nullable []> messages;
        private @Nullable HttpMessage head;
        private @Nullable ByteBuf body;
        private boolean broken;

        Side(ChannelHandler decoder, int maxBodyBytes, BiConsumer<HttpMessage, byte @Nullable []> messages) {
            this.maxBodyBytes = maxBodyBytes;
            this.messages = messages;
            channel = new EmbeddedChannel(decoder, this);
        }

        void take(ByteBuf bytes) {
            if (!broken) {
                channel.writeInbound(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(bytes)));
            }
        }

        void close() {
            channel.finishAndReleaseAll();
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
            broken |= part.decoderResult().isFailure();
            if (part instanceof HttpMessage start) {
                head = start;
                body = Unpooled.buffer(0);
            }
            if (!broken && head != null && part instanceof HttpContent content) {
                body = body != null && body.readableBytes() + content.content().readableBytes() <= maxBodyBytes
                        ? body.writeBytes(content.content())
                        : null;
                if (part instanceof LastHttpContent) {
                    messages.accept(head, body == null ? null : ByteBufUtil.getBytes(body));
                    body = null;
                }
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            broken = true;
        }
    }
}
