package rpcbench.load.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.util.ReferenceCountUtil;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import rpcbench.core.Endpoint;
import rpcbench.netty.NettyIo;

/**
 * A private loopback server for the generator to practise on. Its replies have the framing of the protocol that it is
 * spoken to in, and mostly repeat the request. They need not be correct: reading them is what loads the code.
 */
final class StandInServer implements AutoCloseable {
    private static final short DUBBO_MAGIC = (short) 0xdabb;
    private static final int DUBBO_SERIALIZATION_BITS = 0x1f;
    private static final int DUBBO_OK = 20;

    private final EventLoopGroup loops = NettyIo.loops("stand-in", 1);
    private final Channel listener;

    StandInServer() {
        listener = NettyIo.server(loops, 16)
                .childHandler(perChannel(StandInServer::chooseProtocol))
                .bind(Endpoint.LOOPBACK, 0)
                .syncUninterruptibly()
                .channel();
    }

    int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private static void chooseProtocol(ChannelHandlerContext context, Object first) {
        ByteBuf bytes = (ByteBuf) first;
        String start = bytes.toString(0, Math.min(16, bytes.readableBytes()), US_ASCII);
        if (start.startsWith("PRI ")) {
            context.pipeline()
                    .addLast(
                            Http2FrameCodecBuilder.forServer().build(),
                            new Http2MultiplexHandler(perChannel(StandInServer::answerHttp2)),
                            reader((ignored, frame) -> ReferenceCountUtil.release(frame)));
        } else if (start.matches("(?s)[A-Z]+ .*")) {
            context.pipeline().addLast(new HttpServerCodec(), reader(StandInServer::answerHttp));
        } else if (start.length() > 1 && bytes.getShort(0) == DUBBO_MAGIC) {
            context.pipeline()
                    .addLast(
                            new LengthFieldBasedFrameDecoder(Integer.MAX_VALUE, 12, 4),
                            reader(StandInServer::answerDubbo));
        } else {
            context.pipeline().addLast(reader(StandInServer::send));
        }
        context.pipeline().remove(context.handler()).fireChannelRead(first);
    }

    private static void answerHttp(ChannelHandlerContext context, Object part) {
        if (part instanceof LastHttpContent) {
            FullHttpResponse reply = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.copiedBuffer("{\"ok\":true}", US_ASCII));
            HttpUtil.setContentLength(reply, reply.content().readableBytes());
            send(context, reply);
        }
        ReferenceCountUtil.release(part);
    }

    private static void answerHttp2(ChannelHandlerContext stream, Object frame) {
        boolean last = false;
        if (frame instanceof Http2HeadersFrame headers) {
            send(
                    stream,
                    new DefaultHttp2HeadersFrame(
                            new DefaultHttp2Headers().status("200").set("content-type", "application/grpc")));
            last = headers.isEndStream();
        } else if (frame instanceof Http2DataFrame data) {
            last = data.isEndStream();
            send(stream, new DefaultHttp2DataFrame(data.content()));
        }
        if (last) {
            send(stream, new DefaultHttp2HeadersFrame(new DefaultHttp2Headers().set("grpc-status", "0"), true));
        }
    }

    private static void answerDubbo(ChannelHandlerContext context, Object request) {
        ByteBuf frame = (ByteBuf) request;
        send(
                context,
                frame.setByte(2, frame.getByte(2) & DUBBO_SERIALIZATION_BITS).setByte(3, DUBBO_OK));
    }

    private static void send(ChannelHandlerContext context, Object message) {
        var unused = context.writeAndFlush(message);
    }

    private static ChannelHandler perChannel(BiConsumer<ChannelHandlerContext, Object> onRead) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(reader(onRead));
            }
        };
    }

    private static ChannelHandler reader(BiConsumer<ChannelHandlerContext, Object> onRead) {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                onRead.accept(context, message);
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                var unused = context.close();
            }
        };
    }
}
