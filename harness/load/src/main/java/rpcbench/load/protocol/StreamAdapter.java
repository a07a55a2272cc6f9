package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http2.DefaultHttp2Connection;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2RemoteFlowController;
import io.netty.handler.codec.http2.EmptyHttp2Headers;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.UniformStreamByteDistributor;
import io.netty.util.AsciiString;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;

/** A protocol on HTTP/2, with one stream for each request. */
abstract class StreamAdapter implements ProtocolAdapter {
    /** The largest reply, and room for the prefix and wrapper that gRPC and Triple put around it. */
    private static final int MAX_KEPT_BYTES = HttpCall.MAX_BODY_BYTES + 1024;

    /** What came back on one stream. */
    static final class Reply {
        private final int tag;

        /** Its headers and trailers together. */
        Http2Headers headers = EmptyHttp2Headers.INSTANCE;

        /** On the heap and unpooled, so that a lost connection has nothing to release. Null if it was not kept. */
        @Nullable
        ByteBuf body;

        long bytes;

        /** Whether the body is kept only if it turns out to be small JSON. */
        private final boolean optional;

        Reply(int tag, int keptBytes, boolean optional) {
            this.tag = tag;
            this.optional = optional;
            body = keptBytes == 0
                    ? null
                    : UnpooledByteBufAllocator.DEFAULT.heapBuffer(Math.min(keptBytes, MAX_KEPT_BYTES), MAX_KEPT_BYTES);
        }
    }

    /**
     * One request as it is sent.
     *
     * @param body gives it for a call's id. The buffer is copied at once, so it may be used again
     */
    record Outgoing(Http2Headers headers, LongFunction<ByteBuffer> body) {}

    abstract Requests<Outgoing> requests();

    /** How much room to make for the reply's body, or 0 if it is not needed. */
    abstract int keptBytes(int request);

    /** Whether a body that is not needed is kept all the same if it is small JSON. */
    boolean keepsSmallJson(int request) {
        return false;
    }

    abstract void finish(ReplyListener replies, long id, Reply reply);

    static Http2Headers headers(Endpoint target, boolean secure, HttpCall call) {
        Http2Headers headers = new DefaultHttp2Headers()
                .method(bytesOf(call.method()))
                .scheme(bytesOf(secure ? "https" : "http"))
                .authority(bytesOf(call.host(target)))
                .path(bytesOf(call.absolutePath()));
        call.ownHeaders()
                .forEach(header ->
                        headers.add(bytesOf(header.getKey().toLowerCase(Locale.ROOT)), bytesOf(header.getValue())));
        return headers;
    }

    /** Unlike a String, this keeps the hash by which each request's headers are looked up for compression. */
    static AsciiString bytesOf(String text) {
        return new AsciiString(text.getBytes(UTF_8));
    }

    /** All streams are equal, so the default's tree of priorities would be kept up for nothing. */
    private static Http2Connection newConnection() {
        Http2Connection connection = new DefaultHttp2Connection(false);
        connection
                .remote()
                .flowController(
                        new DefaultHttp2RemoteFlowController(connection, new UniformStreamByteDistributor(connection)));
        return connection;
    }

    @Override
    public final Session attach(Channel channel, ReplyListener replies) {
        return new Streams(channel, replies);
    }

    @Override
    public final boolean tagsReplies() {
        return true;
    }

    private final class Streams extends Http2FrameAdapter implements Session {
        private final Map<Integer, Reply> pending = new LinkedHashMap<>();
        private final ReplyListener replies;
        private final Http2ConnectionHandler http2;
        private final ChannelHandlerContext context;

        /** Until its settings come, a server is only sure to take one stream, and may hang up over more than it allows. */
        private final Map<Long, Runnable> beforeSettings = new LinkedHashMap<>(0);

        private boolean knowsSettings;

        Streams(Channel channel, ReplyListener replies) {
            this.replies = replies;
            http2 = new Http2ConnectionHandlerBuilder()
                    .connection(newConnection())
                    .frameListener(this)
                    .gracefulShutdownTimeoutMillis(0)
                    .encoderEnforceMaxConcurrentStreams(true)
                    // These guards against floods of resets are meant for servers.
                    .encoderEnforceMaxRstFramesPerWindow(0, 0)
                    .decoderEnforceMaxRstFramesPerWindow(0, 0)
                    .initialSettings(Http2Settings.defaultSettings()
                            .pushEnabled(false)
                            .maxHeaderListSize(64 << 10)
                            .initialWindowSize(8 << 20)
                            .maxFrameSize(1 << 20))
                    .build();
            context = channel.pipeline().addLast(http2).context(http2);
        }

        @Override
        public void write(long id) {
            int request = replies.request(id);
            Outgoing outgoing = requests().toSend(replies, id);
            if (knowsSettings || pending.isEmpty()) {
                open(id, request, outgoing);
            } else {
                beforeSettings.put(id, () -> open(id, request, outgoing));
            }
        }

        /** A stream that is not reset stays open, and counts against the server's limit of streams. */
        @Override
        public boolean cancel(long id) {
            if (beforeSettings.remove(id) == null) {
                pending.entrySet().stream()
                        .filter(entry -> entry.getValue().tag == ((int) id & TAG_MASK))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .ifPresent(stream -> {
                            pending.remove(stream);
                            reset(stream);
                            flush();
                        });
            }
            return true;
        }

        /** The encoder drops a stream that still waits for its turn, and sends a reset for any other. */
        private void reset(int stream) {
            var unused =
                    http2.encoder().writeRstStream(context, stream, Http2Error.CANCEL.code(), context.newPromise());
        }

        private void open(long id, int request, Outgoing outgoing) {
            int stream = http2.connection().local().incrementAndGetNextStreamId();
            pending.put(stream, new Reply((int) id & TAG_MASK, keptBytes(request), keepsSmallJson(request)));
            ByteBuffer body = outgoing.body().apply(id);
            var unusedHeaders = http2.encoder()
                    .writeHeaders(context, stream, outgoing.headers(), 0, !body.hasRemaining(), context.newPromise())
                    .addListener(written -> {
                        if (!written.isSuccess()) {
                            context.executor()
                                    .execute(() ->
                                            fail(stream, FailureKind.RESET, FailureKind.describe(written.cause())));
                        }
                    });
            if (body.hasRemaining()) {
                var unusedData = http2.encoder()
                        .writeData(
                                context,
                                stream,
                                context.alloc().ioBuffer(body.remaining()).writeBytes(body.duplicate()),
                                0,
                                true,
                                context.newPromise());
            }
        }

        @Override
        public void flush() {
            context.channel().flush();
        }

        /** The connection's window starts at 64 KB whatever the settings say, which would throttle large replies. */
        @Override
        public void onSettingsRead(ChannelHandlerContext ignored, Http2Settings settings) throws Http2Exception {
            var flow = http2.connection().local().flowController();
            var connection = http2.connection().connectionStream();
            flow.incrementWindowSize(connection, Math.max(0, (64 << 20) - flow.initialWindowSize(connection)));
            knowsSettings = true;
            beforeSettings.values().forEach(Runnable::run);
            beforeSettings.clear();
        }

        @Override
        public int onDataRead(ChannelHandlerContext ignored, int stream, ByteBuf data, int padding, boolean end) {
            int bytes = data.readableBytes();
            Reply reply = pending.get(stream);
            if (reply != null) {
                reply.bytes += bytes;
                if (reply.optional && reply.bytes > ReplyOutcome.MAX_REPLY_BYTES) {
                    reply.body = null;
                } else if (reply.body != null && reply.bytes > MAX_KEPT_BYTES) {
                    reset(stream);
                    fail(stream, FailureKind.BAD_REPLY, "the reply is past the limit of 16m");
                } else if (reply.body != null) {
                    reply.body.writeBytes(data);
                }
            }
            if (end) {
                complete(stream);
            }
            return bytes + padding;
        }

        @Override
        public void onHeadersRead(
                ChannelHandlerContext ignored,
                int stream,
                Http2Headers read,
                int dependency,
                short weight,
                boolean exclusive,
                int padding,
                boolean end) {
            Reply reply = pending.get(stream);
            if (reply != null) {
                reply.headers = reply.headers.isEmpty() ? read : reply.headers.setAll(read);
                if (reply.optional && AsciiString.contains(read.get(HttpHeaderNames.CONTENT_TYPE, ""), "json")) {
                    reply.body = UnpooledByteBufAllocator.DEFAULT.heapBuffer();
                }
            }
            if (end) {
                complete(stream);
            }
        }

        @Override
        public void onRstStreamRead(ChannelHandlerContext ignored, int stream, long code) {
            if (code == Http2Error.REFUSED_STREAM.code()) {
                reportNotTaken(stream);
                closeIfDrained();
            } else {
                fail(stream, FailureKind.RESET, "the stream was reset with code " + code);
            }
        }

        @Override
        public void onGoAwayRead(ChannelHandlerContext ignored, int lastStream, long code, ByteBuf debug) {
            replies.leaving();
            for (int stream : new TreeSet<>(pending.keySet()).tailSet(lastStream, false)) {
                if (code == Http2Error.NO_ERROR.code()) {
                    reportNotTaken(stream);
                } else {
                    fail(stream, FailureKind.RESET, "the server ended the connection with code " + code);
                }
            }
            closeIfDrained();
        }

        private void reportNotTaken(int stream) {
            long id = claim(pending.remove(stream));
            if (id >= 0) {
                replies.notTaken(id);
            }
        }

        private void complete(int stream) {
            Reply reply = pending.remove(stream);
            long id = claim(reply);
            if (reply != null && id >= 0) {
                finish(replies, id, reply);
            }
            closeIfDrained();
        }

        private void fail(int stream, FailureKind kind, String message) {
            long id = claim(pending.remove(stream));
            if (id >= 0) {
                replies.failed(id, kind, message);
            }
            closeIfDrained();
        }

        private long claim(@Nullable Reply reply) {
            return reply == null ? -1 : replies.claim(reply.tag);
        }

        private void closeIfDrained() {
            if (pending.isEmpty() && http2.connection().goAwayReceived()) {
                replies.closing();
            }
        }
    }
}
