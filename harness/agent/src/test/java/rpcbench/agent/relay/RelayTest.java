package rpcbench.agent.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.netty.NettyIo;

@Timeout(60)
class RelayTest {
    private final EventLoopGroup loops = NettyIo.loops("relay", 1);
    private final ServerSocket server = new ServerSocket(0, 16, InetAddress.getByName(Endpoint.LOOPBACK));
    private ConnectionListener listener = ConnectionListener.NONE;
    private final Relay relay = new Relay(
            loops,
            new InetSocketAddress(Endpoint.LOOPBACK, 0),
            (InetSocketAddress) server.getLocalSocketAddress(),
            () -> listener);

    RelayTest() throws IOException {}

    @AfterEach
    void stop() throws IOException {
        relay.close();
        server.close();
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }

    @Test
    void aCallWaitsOneRoundTripAndANewConnectionOneMore() throws IOException {
        Duration roundTrip = Duration.ofMillis(100);
        relay.setRoundTrip(roundTrip);
        echoOnce();
        long start = System.nanoTime();
        try (Socket client = connect()) {
            for (int trips = 2; trips <= 3; trips++) {
                client.getOutputStream().write(trips);
                assertThat(client.getInputStream().read()).isEqualTo(trips);
                assertThat(Duration.ofNanos(System.nanoTime() - start))
                        .isGreaterThanOrEqualTo(roundTrip.multipliedBy(trips).minusMillis(2));
            }
        }
    }

    @Test
    void bytesKeepTheirOrderWhileTheDelayChanges() throws IOException {
        byte[] sent = new byte[3 << 20];
        new Random(1).nextBytes(sent);
        echoOnce();
        try (Socket client = connect()) {
            inBackground(() -> {
                for (int at = 0; at < sent.length; at += 1 << 14) {
                    relay.setRoundTrip(Duration.ofMillis((at >> 14) % 3 * 10));
                    client.getOutputStream().write(sent, at, 1 << 14);
                }
                client.shutdownOutput();
            });
            assertThat(Arrays.mismatch(client.getInputStream().readAllBytes(), sent))
                    .as("the first byte that differs or is missing")
                    .isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50})
    void aClientThatSendsAndClosesAtOnceLosesNothing(int millis) throws IOException {
        relay.setRoundTrip(Duration.ofMillis(millis));
        try (Socket client = connect()) {
            client.getOutputStream().write("last words".getBytes(UTF_8));
        }
        try (Socket accepted = server.accept()) {
            assertThat(accepted.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("last words");
        }
    }

    @Test
    void aClientThatHasStoppedSendingGetsAReplyThatFillsItsSocket() throws IOException {
        int total = 32 << 20;
        try (Socket client = connect();
                Socket accepted = server.accept()) {
            client.shutdownOutput();
            assertThat(accepted.getInputStream().read()).isEqualTo(-1);
            AtomicLong written = new AtomicLong();
            inBackground(() -> {
                while (written.get() < total) {
                    accepted.getOutputStream().write(new byte[1 << 20]);
                    written.addAndGet(1 << 20);
                }
                accepted.close();
            });
            await().during(Duration.ofMillis(300)).until(() -> written.get() < total);
            assertThat(client.getInputStream().transferTo(OutputStream.nullOutputStream()))
                    .isEqualTo(total);
        }
    }

    @Test
    void aServerThatIsDownClosesTheClient() throws IOException {
        server.close();
        try (Socket client = connect()) {
            assertThat(client.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aServerThatDoesNotReadStopsTheClientUntilItDoes() throws IOException {
        long total = 128 << 20;
        AtomicLong written = new AtomicLong();
        try (Socket client = connect();
                Socket accepted = server.accept()) {
            inBackground(() -> {
                while (written.get() < total) {
                    client.getOutputStream().write(new byte[1 << 20]);
                    written.addAndGet(1 << 20);
                }
            });
            await().during(Duration.ofMillis(500)).until(() -> written.get() < total / 2);
            accepted.getInputStream().skipNBytes(total);
        }
    }

    @Test
    void aListenerSeesEachDirectionAndItsFaultBreaksNoTraffic() throws IOException {
        StringBuffer seen = new StringBuffer();
        listener = new ConnectionListener() {
            @Override
            public void fromClient(ByteBuf bytes) {
                seen.append(">").append(bytes.readByte());
            }

            @Override
            public void fromServer(ByteBuf bytes) {
                seen.append("<").append(bytes.readByte());
                throw new IllegalStateException("cannot decode");
            }
        };
        echoOnce();
        try (Socket client = connect()) {
            for (int value = 1; value <= 2; value++) {
                client.getOutputStream().write(value);
                assertThat(client.getInputStream().read()).isEqualTo(value);
            }
        }
        assertThat(seen).hasToString(">1<1");
    }

    private Socket connect() throws IOException {
        return new Socket(Endpoint.LOOPBACK, relay.port());
    }

    private void echoOnce() {
        inBackground(() -> {
            try (Socket accepted = server.accept()) {
                accepted.getInputStream().transferTo(accepted.getOutputStream());
            }
        });
    }

    private interface SocketWork {
        void run() throws IOException;
    }

    private static void inBackground(SocketWork work) {
        Threads.start("peer", () -> {
            try {
                work.run();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
