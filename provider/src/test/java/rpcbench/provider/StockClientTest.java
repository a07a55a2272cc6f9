package rpcbench.provider;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.Settings;
import rpcbench.idl.generated.Bench;
import rpcbench.wire.ThriftWire;

/** Each Thrift model, as a user's own libthrift client sees it. */
@Timeout(30)
class StockClientTest {
    static Stream<ServerKind> thriftModels() {
        return Arrays.stream(ServerKind.values())
                .filter(kind -> kind.isThrift()
                        && Settings.DEFAULTS.with(Keys.SERVER, kind).minimumJava()
                                <= Runtime.version().feature());
    }

    @ParameterizedTest
    @MethodSource("thriftModels")
    void junkAndOversizedFramesCostOnlyTheirOwnConnection(ServerKind kind) throws Exception {
        List<String> stops = new CopyOnWriteArrayList<>();
        try (Provider provider = new Provider(
                Settings.DEFAULTS.with(Keys.SERVER, kind), new InetSocketAddress(Endpoint.LOOPBACK, 0), stops::add)) {
            List<byte[]> junk = List.of(
                    "GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII),
                    ByteBuffer.allocate(8)
                            .putInt(ThriftWire.MAX_FRAME_BYTES + 1)
                            .array(),
                    ByteBuffer.allocate(8).putInt(-5).array(),
                    ByteBuffer.allocate(12).putInt(8).putLong(-1).array());
            for (byte[] bytes : junk) {
                try (Socket socket = new Socket(Endpoint.LOOPBACK, provider.port())) {
                    socket.getOutputStream().write(bytes);
                    assertThat(Sockets.isClosedByPeer(socket)).isTrue();
                }
                try (TTransport transport = new TFramedTransport(new TSocket(Endpoint.LOOPBACK, provider.port()))) {
                    transport.open();
                    assertThat(new Bench.Client(new TBinaryProtocol(transport)).echo("still here"))
                            .isEqualTo("still here");
                }
            }
            assertThat(stops).isEmpty();
            assertThat(provider.sample().calls().count()).isEqualTo(junk.size());
        }
    }

    @Test
    void theValuesInForceAreReadBackFromTheServer() {
        Settings settings = Settings.of(Map.of("workers", 7, "queue", 3, "selectors", 4, "backlog", 100));
        try (Provider provider = new Provider(settings, new InetSocketAddress(Endpoint.LOOPBACK, 0), reason -> {})) {
            assertThat(provider.describe().inForce())
                    .containsOnly(
                            entry("class", "TThreadedSelectorServer"),
                            entry("java", Runtime.version().toString()),
                            entry("workers", "7"),
                            entry("queue", "3"),
                            entry("selectors", "4"),
                            entry("backlog", "100"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"thread-pool-virtual", "thread-pool", "hsha", "threaded-selector", "netty", "dubbo", "triple"})
    void virtualThreadsNeedJava21(String server) {
        assumeTrue(Runtime.version().feature() < 21, "this Java has virtual threads");
        Settings settings = Settings.of(Map.of("server", server, "threads", "virtual"));
        assertThatThrownBy(() -> new Provider(settings, new InetSocketAddress(Endpoint.LOOPBACK, 0), reason -> {}))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("needs Java 21");
    }
}
