package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;

/** HTTP/1.1. A reply is ok when it arrives whole and passes its request's check. */
public final class HttpAdapter implements ProtocolAdapter {
    private final Requests<HttpCall> calls;
    private final Requests<byte[]> encoded;
    private final int pipeline;

    public HttpAdapter(Endpoint target, Requests<HttpCall> calls, boolean keepAlive, int pipeline) {
        this.calls = calls;
        this.pipeline = pipeline;
        encoded = calls.map(call -> encode(target, call, keepAlive));
    }

    @Override
    public Session attach(Channel channel, ReplyListener replies) {
        return new Exchange(channel, replies).attached();
    }

    @Override
    public boolean tagsReplies() {
        return false;
    }

    private static byte[] encode(Endpoint target, HttpCall call, boolean keepAlive) {
        StringBuilder text = new StringBuilder(256)
                .append(call.method())
                .append(' ')
                .append(call.absolutePath())
                .append(" HTTP/1.1\r\nHost: ")
                .append(call.host(target));
        for (Map.Entry<String, String> header : call.headers()) {
            if (!HttpCall.isWrittenByAdapter(header.getKey())) {
                text.append("\r\n").append(header.getKey()).append(": ").append(header.getValue());
            }
        }
        if (call.hasLength()) {
            text.append("\r\nContent-Length: ").append(call.body().remaining());
        }
        byte[] head = text.append(keepAlive ? "\r\n\r\n" : "\r\nConnection: close\r\n\r\n")
                .toString()
                .getBytes(UTF_8);
        return ByteBuffer.allocate(head.length + call.body().remaining())
                .put(head)
                .put(call.body().duplicate())
                .array();
    }

    /** Replies come in the order of their requests. */
    private final class Exchange extends StreamSession {
        private final HttpReplyParser parser = new HttpReplyParser();
        private final long[] ids = new long[pipeline];
        private final int[] requests = new int[pipeline];
        private final ReplyListener replies;
        private int oldest;
        private int inFlight;

        Exchange(Channel channel, ReplyListener replies) {
            super(channel);
            this.replies = replies;
        }

        @Override
        byte[] request(long id) {
            int slot = (oldest + inFlight++) % ids.length;
            ids[slot] = id;
            requests[slot] = replies.request(id);
            return encoded.toSend(replies, id);
        }

        @Override
        void read(ByteBuf in) {
            while (in.isReadable()) {
                HttpCall call = calls.sample(requests[oldest]);
                parser.expect(call.method().equals("HEAD"), call.kept());
                if (!parser.advance(in)) {
                    return;
                }
                finish();
            }
        }

        @Override
        protected void decodeLast(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
            if (parser.endsWithConnection()) {
                finish();
            }
        }

        private void finish() {
            if (inFlight == 0) {
                throw new BrokenReply(FailureKind.OUT_OF_SEQUENCE, "a reply came that no request asked for");
            }
            long id = replies.claim((int) ids[oldest] & TAG_MASK);
            HttpCall call = calls.sample(requests[oldest]);
            oldest = (oldest + 1) % ids.length;
            inFlight--;
            if (id < 0) {
                return;
            }
            call.finish(replies, id, parser.status(), parser.namedFailure(), parser.bytes(), parser.reply());
            if (parser.closes()) {
                replies.closing();
            }
        }
    }
}
