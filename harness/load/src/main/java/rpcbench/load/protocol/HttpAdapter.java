package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.util.List;
import rpcbench.wire.Endpoint;
import rpcbench.wire.FailureKind;

/** HTTP/1.1 GET. A reply is ok when it is 2xx and arrives whole. */
final class HttpAdapter implements Adapter {
    private final byte[] request;
    private final int pipeline;

    HttpAdapter(Endpoint target, boolean keepAlive, int pipeline) {
        this.pipeline = pipeline;
        String path = target.path().startsWith("/") ? target.path() : "/" + target.path();
        request = ("GET " + path + " HTTP/1.1\r\nHost: " + target.authority()
                        + (keepAlive ? "" : "\r\nConnection: close") + "\r\n\r\n")
                .getBytes(US_ASCII);
    }

    @Override
    public Session attach(Channel channel, Replies replies) {
        return new Exchange(channel, replies).attached();
    }

    @Override
    public boolean tagsReplies() {
        return false;
    }

    /** Replies come in the order of their requests. */
    private final class Exchange extends StreamSession {
        private final HttpReplyParser parser = new HttpReplyParser();
        private final long[] ids = new long[pipeline];
        private final Replies replies;
        private int oldest;
        private int inFlight;

        Exchange(Channel channel, Replies replies) {
            super(channel);
            this.replies = replies;
        }

        @Override
        byte[] request(long id) {
            ids[(oldest + inFlight++) % ids.length] = id;
            return request;
        }

        @Override
        void read(ByteBuf in) {
            while (parser.advance(in)) {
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
            oldest = (oldest + 1) % ids.length;
            inFlight--;
            if (id < 0) {
                return;
            }
            int status = parser.status();
            replies.sawStatus(status);
            if (status / 100 == 2) {
                replies.succeeded(id, parser.bytes());
            } else {
                replies.failed(id, parser.namedFailure(), "HTTP status " + status);
            }
            if (parser.closes()) {
                replies.closing();
            }
        }
    }
}
