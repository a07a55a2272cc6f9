package rpcbench.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.Settings;
import rpcbench.process.control.PeerException;

/** What holds for a provider under every model. */
@Timeout(60)
class ProviderTest {
    static Stream<ServerKind> models() {
        return Arrays.stream(ServerKind.values())
                .filter(kind -> Settings.DEFAULTS.with(Keys.SERVER, kind).minimumJava()
                        <= Runtime.version().feature());
    }

    @ParameterizedTest
    @MethodSource("models")
    void thePortIsFreeOnceCloseReturns(ServerKind kind) throws Exception {
        for (int life = 0; life < 5; life++) {
            Provider provider = new Provider(
                    Settings.DEFAULTS.with(Keys.SERVER, kind),
                    new InetSocketAddress(Endpoint.LOOPBACK, 0),
                    reason -> {});
            provider.close();
            try (ServerSocket next = new ServerSocket(provider.port(), 1, InetAddress.getByName(Endpoint.LOOPBACK))) {
                assertThat(next.getLocalPort()).isEqualTo(provider.port());
                provider.close();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("models")
    void aTakenPortIsAnErrorThatNamesThePortAndTheCause(ServerKind kind) throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName(Endpoint.LOOPBACK))) {
            InetSocketAddress address = new InetSocketAddress(Endpoint.LOOPBACK, taken.getLocalPort());
            assertThatThrownBy(() -> new Provider(Settings.DEFAULTS.with(Keys.SERVER, kind), address, reason -> {}))
                    .isInstanceOf(PeerException.class)
                    .hasMessageStartingWith("cannot listen on " + address)
                    .hasMessageContaining("Address already in use");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "hsha, fixed, 5, unbounded",
        "threaded-selector, fixed, 5, unbounded",
        "thread-pool, fixed, unbounded, 0",
        "dubbo, fixed, 200, 0",
        "dubbo, cached, unbounded, 0",
        "dubbo, limited, 200, 0",
        "triple, eager, unbounded, 1"
    })
    void aLibrarysOwnPoolIsReadBackAsItShips(String server, String pool, String workers, String queue) {
        Settings settings = Settings.of(Map.of("server", server, "dubbo-pool", pool, "defaults", "library"))
                .resolved();
        try (Provider provider = new Provider(settings, new InetSocketAddress(Endpoint.LOOPBACK, 0), reason -> {})) {
            assertThat(provider.describe().inForce())
                    .containsEntry("workers", workers)
                    .containsEntry("queue", queue);
        }
    }
}
