package rpcbench.load.protocol;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Settings;

/**
 * All that the engine needs to call one service. Immutable.
 *
 * @param adapters makes one for each event loop
 * @param scrubber takes credentials out of a server's messages
 * @param diagnosis asked when the server never answered, with the ways in which the requests failed; it may block briefly
 * @param origins absent for the built-in echo
 * @param shared absent if each caller has a connection of its own
 */
public record PreparedTarget(
        List<Endpoint> endpoints,
        Function<Endpoint, ProtocolAdapter> adapters,
        WeightedRotation deck,
        UnaryOperator<String> scrubber,
        Function<Set<FailureKind>, Optional<String>> diagnosis,
        @Nullable RequestOrigins origins,
        @Nullable SharedConnections shared) {

    /** With one request, and nothing to hide. */
    public static PreparedTarget plain(List<Endpoint> endpoints, Function<Endpoint, ProtocolAdapter> adapters) {
        return new PreparedTarget(
                endpoints, adapters, WeightedRotation.SINGLE, text -> text, failures -> Optional.empty(), null, null);
    }

    /** The built-in echo, or for an HTTP URL a GET. */
    public static PreparedTarget echo(List<Endpoint> endpoints, Settings settings) {
        return plain(endpoints, endpoint -> ProtocolAdapter.of(endpoint, settings));
    }

    /** The settings with the longest time-out that any route has. */
    public Settings withTimeout(Settings settings) {
        SharedConnections connections = shared;
        return connections == null
                ? settings
                : connections.withTimeout(
                        settings, List.copyOf(endpoints), deck.names().size());
    }

    /** Every address of every endpoint. */
    public List<Map.Entry<Endpoint, InetSocketAddress>> addresses() {
        return endpoints.stream()
                .flatMap(target -> target.resolve().stream().map(address -> Map.entry(target, address)))
                .toList();
    }
}
