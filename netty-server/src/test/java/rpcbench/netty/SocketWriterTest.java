package rpcbench.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class SocketWriterTest {
    private final EventLoopGroup loop = NettyIo.loops("test", 1);
    private Channel channel;
    private Socket peer;
    private SocketWriter writer;

    @AfterEach
    void close() throws IOException {
        peer.close();
        channel.close().syncUninterruptibly();
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }

    @Test
    void bytesKeepTheirOrderWhileTheSocketFillsAndEmpties() throws IOException {
        connect(new ChannelInboundHandlerAdapter());
        int piece = 100_003;
        byte[] all = new byte[200 * piece];
        new Random(1).nextBytes(all);
        for (int i = 0; i < 100; i++) {
            send(Arrays.copyOfRange(all, i * piece, (i + 1) * piece));
        }
        assertThat(channel.isWritable()).isFalse();

        for (int i = 0; i < 200; i++) {
            byte[] expected = Arrays.copyOfRange(all, i * piece, (i + 1) * piece);
            assertThat(Arrays.mismatch(peer.getInputStream().readNBytes(piece), expected))
                    .isEqualTo(-1);
            if (i < 100) {
                send(Arrays.copyOfRange(all, (100 + i) * piece, (101 + i) * piece));
            }
        }
    }

    @Test
    void aHandlerThatChangesWritesIsNotSkipped() throws IOException {
        connect(new ChannelOutboundHandlerAdapter() {
            @Override
            public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
                context.write(Unpooled.wrappedBuffer(Unpooled.wrappedBuffer(new byte[] {9}), (ByteBuf) bytes), promise);
            }
        });

        send(new byte[] {1});

        assertThat(peer.getInputStream().readNBytes(2)).containsExactly(9, 1);
    }

    @Test
    void aFailedWriteReachesThePipeline() throws IOException {
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        connect(new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                failure.complete(cause);
            }
        });
        peer.setSoLinger(true, 0);

        loop.submit(() -> {
                    peer.close();
                    writer.send(writer.buffer(1).writeByte(1));
                    return null;
                })
                .syncUninterruptibly();

        assertThat(failure.join()).isInstanceOf(IOException.class);
    }

    @Test
    void aBufferIsGivenOutAgainOnlyOnceItIsReleased() throws IOException {
        connect(new ChannelInboundHandlerAdapter());

        loop.submit(() -> {
                    ByteBuf held = writer.buffer(8).writeLong(1);
                    ByteBuf next = writer.buffer(8).writeLong(2);
                    next.release();
                    ByteBuf again = writer.buffer(8);

                    assertThat(again).isSameAs(next);
                    assertThat(again.readableBytes()).isZero();
                    assertThat(held.readLong()).isEqualTo(1);
                    assertThat(held.release()).isTrue();
                    again.release();
                })
                .syncUninterruptibly();
    }

    private void connect(ChannelHandler handler) throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            channel = NettyIo.client(loop, Duration.ofSeconds(10))
                    .handler(handler)
                    .connect(listener.getLocalSocketAddress())
                    .syncUninterruptibly()
                    .channel();
            peer = listener.accept();
        }
        writer = new SocketWriter(channel);
    }

    private void send(byte[] bytes) {
        loop.submit(() -> writer.send(writer.buffer(bytes.length).writeBytes(bytes)))
                .syncUninterruptibly();
    }
}
