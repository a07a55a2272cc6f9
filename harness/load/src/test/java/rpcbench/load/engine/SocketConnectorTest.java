package rpcbench.load.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.netty.NettyIo;

@Timeout(30)
class SocketConnectorTest {
    private final EventLoopGroup loops = NettyIo.loops("test", 1);

    @AfterEach
    void stop() {
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    @Test
    void aServerThatListensOnlyOnTheOtherAddressOfItsNameIsReachedThere() throws IOException {
        InetSocketAddress closed;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = (InetSocketAddress) free.getLocalSocketAddress();
        }
        SocketConnector connector;
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            InetSocketAddress open = (InetSocketAddress) server.getLocalSocketAddress();
            ServerAddresses.Server both = new ServerAddresses.Server(Endpoint.parse("http://localhost"), closed, open);
            connector = new SocketConnector(
                    () -> both,
                    endpoint -> ProtocolAdapter.of(endpoint, Settings.DEFAULTS),
                    NettyIo.client(loops, Duration.ofSeconds(20)),
                    target -> null,
                    true);

            assertThat(open(connector)).isEqualTo("open");
            assertThat(connector.address()).isEqualTo(open);
        }
        assertThat(open(connector)).isEqualTo("refused");
        assertThat(connector.address()).isEqualTo(closed);
    }

    @Test
    void aHostMayHaveAnUnderscore() {
        assertThat(Endpoint.parse("http://order_service.shop_net:8080/a_b?c=d"))
                .isEqualTo(new Endpoint(Endpoint.Scheme.HTTP, "order_service.shop_net", 8080, "/a_b?c=d"));
        assertThat(Endpoint.parse("thrift://my_host").authority()).isEqualTo("my_host:9090");
        assertThat(Endpoint.parse("http://host/a_b").host()).isEqualTo("host");
    }

    private String open(SocketConnector connector) {
        CompletableFuture<String> outcome = new CompletableFuture<>();
        loops.execute(() -> connector.open(
                channel -> channel.pipeline().addLast(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelActive(ChannelHandlerContext context) {
                        outcome.complete("open");
                    }
                }),
                (kind, message) -> outcome.complete(kind.toString())));
        return outcome.join();
    }
}
