package rpcbench.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.Settings;

/** What happens when another socket takes the port between its choice and Dubbo's bind. */
@Timeout(60)
class DubboModelTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(Endpoint.LOOPBACK, 0);

    @ParameterizedTest
    @EnumSource(names = {"DUBBO", "TRIPLE"})
    void anotherPortIsChosen(ServerKind kind) throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, ANY_PORT.getAddress())) {
            Iterator<Integer> ports = List.of(taken.getLocalPort(), Ports.probe(ANY_PORT), Ports.probe(ANY_PORT))
                    .iterator();
            ServerModel.Running server = new DubboModel(address -> ports.next()).start(setup(kind));
            try (Socket client = new Socket(Endpoint.LOOPBACK, server.port())) {
                assertThat(client.getPort()).isNotEqualTo(taken.getLocalPort());
            } finally {
                server.stop().run();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DUBBO", "TRIPLE"})
    void aPortThatStaysTakenIsGivenUp(ServerKind kind) throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, ANY_PORT.getAddress())) {
            assertThatThrownBy(() -> new DubboModel(address -> taken.getLocalPort()).start(setup(kind)))
                    .isInstanceOf(BindException.class);
        }
    }

    private static ServerModel.Setup setup(ServerKind kind) {
        Settings settings = Settings.DEFAULTS.with(Keys.SERVER, kind);
        return new ServerModel.Setup(
                settings, ANY_PORT, new EchoHandler(settings.get(Keys.WORKLOAD), 0, 0), reason -> {});
    }
}
