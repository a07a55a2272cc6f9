package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.dubbo.rpc.protocol.tri.TripleCustomerProtocolWrapper.TripleRequestWrapper;
import org.apache.dubbo.rpc.protocol.tri.TripleCustomerProtocolWrapper.TripleResponseWrapper;
import rpcbench.idl.EchoService;
import rpcbench.wire.Endpoint;
import rpcbench.wire.FailureKind;
import rpcbench.wire.transport.ThriftWire;

/** Triple, spoken directly: gRPC framing on HTTP/2, around a wrapped Hessian value. */
final class TripleAdapter implements Adapter {
    private static final int PREFIX_BYTES = 5;
    private static final String RESOURCE_EXHAUSTED = "8";

    private final Http2Headers headers;
    private final Template call;
    private final Template value;

    TripleAdapter(Endpoint target, int payloadBytes) {
        headers = new DefaultHttp2Headers()
                .method("POST")
                .scheme("http")
                .authority(target.authority())
                .path("/" + EchoService.class.getName() + "/" + ThriftWire.METHOD)
                .add("content-type", "application/grpc+proto")
                .add("te", "trailers");
        call = new Template(payloadBytes, TripleAdapter::encode);
        value = new Template(payloadBytes, payload -> Hessian.encode(payload));
    }

    @Override
    public Session attach(Channel channel, Replies replies) {
        return new Streams(channel, replies);
    }

    @Override
    public boolean tagsReplies() {
        return true;
    }

    private static byte[] encode(String payload) {
        byte[] message = TripleRequestWrapper.Builder.newBuilder()
                // Triple's name for hessian2.
                .setSerializeType("hessian4")
                .addArgs(Hessian.encode(payload))
                .addArgTypes(String.class.getName())
                .build()
                .toByteArray();
        return ByteBuffer.allocate(PREFIX_BYTES + message.length)
                .put((byte) 0)
                .putInt(message.length)
                .put(message)
                .array();
    }

    private boolean isEcho(long id, ByteBuf body) {
        return body.readableBytes() > PREFIX_BYTES
                && Arrays.equals(
                        value.stamped(id),
                        TripleResponseWrapper.parseFrom(
                                        ByteBufUtil.getBytes(body, PREFIX_BYTES, body.readableBytes() - PREFIX_BYTES))
                                .getData());
    }

    /** @param body on the heap and unpooled, so that a lost connection has nothing to release */
    private record Pending(int tag, ByteBuf body) {}

    private final class Streams extends Http2FrameAdapter implements Session {
        private final Map<Integer, Pending> pending = new HashMap<>();
        private final Replies replies;
        private final Http2ConnectionHandler http2;
        private final ChannelHandlerContext context;

        Streams(Channel channel, Replies replies) {
            this.replies = replies;
            http2 = new Http2ConnectionHandlerBuilder()
                    .server(false)
                    .frameListener(this)
                    .gracefulShutdownTimeoutMillis(0)
                    .encoderEnforceMaxConcurrentStreams(true)
                    .initialSettings(Http2Settings.defaultSettings()
                            .initialWindowSize(8 << 20)
                            .maxFrameSize(1 << 20))
                    .build();
            context = channel.pipeline().addLast(http2).context(http2);
        }

        @Override
        public void write(long id) {
            int stream = http2.connection().local().incrementAndGetNextStreamId();
            pending.put(
                    stream,
                    new Pending(
                            (int) id & TAG_MASK,
                            Unpooled.wrappedBuffer(new byte[value.length() + 64])
                                    .clear()));
            ByteBuf message = context.alloc().ioBuffer(call.length()).writeBytes(call.stamped(id));
            var unusedHeaders = http2.encoder().writeHeaders(context, stream, headers, 0, false, context.newPromise());
            var unusedData = http2.encoder().writeData(context, stream, message, 0, true, context.newPromise());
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
        }

        @Override
        public int onDataRead(ChannelHandlerContext ignored, int stream, ByteBuf data, int padding, boolean end) {
            int bytes = data.readableBytes();
            Pending reply = pending.get(stream);
            if (reply != null && !end && reply.body().isWritable(bytes)) {
                reply.body().writeBytes(data);
            } else {
                fail(stream, FailureKind.BAD_REPLY, "the reply is not a Triple echo");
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
            if (!end) {
                return;
            }
            String status = String.valueOf(read.get("grpc-status"));
            if (!status.equals("0")) {
                fail(
                        stream,
                        status.equals(RESOURCE_EXHAUSTED) ? FailureKind.REJECTED : FailureKind.EXCEPTION,
                        "gRPC status " + status);
                return;
            }
            Pending reply = pending.remove(stream);
            long id = reply == null ? -1 : replies.claim(reply.tag());
            if (reply != null && id >= 0) {
                if (isEcho(id, reply.body())) {
                    replies.succeeded(id, reply.body().readableBytes());
                } else {
                    replies.failed(id, FailureKind.BAD_REPLY, "the reply is not this call's payload");
                }
            }
        }

        @Override
        public void onRstStreamRead(ChannelHandlerContext ignored, int stream, long code) {
            fail(stream, FailureKind.RESET, "the stream was reset with code " + code);
        }

        private void fail(int stream, FailureKind kind, String message) {
            Pending reply = pending.remove(stream);
            long id = reply == null ? -1 : replies.claim(reply.tag());
            if (id >= 0) {
                replies.failed(id, kind, message);
            }
        }
    }
}
