package rpcbench.load.engine;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.load.protocol.PreparedTarget;

/** The addresses of a target, which its connections take in rotation. Any thread may read it, and one may refresh it. */
final class ServerAddresses {
    private final PreparedTarget target;
    private List<Endpoint> endpoints;
    private volatile List<Server> servers;

    /** @param fallback an address of the same name in the other IP version, to try when the first takes no connection */
    record Server(
            Endpoint endpoint,
            InetSocketAddress address,
            @Nullable InetSocketAddress fallback) {}

    ServerAddresses(PreparedTarget target) {
        this.target = target;
        endpoints = List.copyOf(target.endpoints());
        servers = endpoints.stream().flatMap(ServerAddresses::resolve).toList();
    }

    int size() {
        return servers.size();
    }

    List<Server> all() {
        return servers;
    }

    /** Where the connection with this index belongs. */
    Server at(int index) {
        List<Server> current = servers;
        return current.get(index % current.size());
    }

    /**
     * Follows a target whose endpoints change, and returns whether they did. An empty list, or one with a name that has no
     * address, is not followed: the calls go on to the last known servers, and are counted as whatever happens there.
     */
    boolean refresh() {
        List<Endpoint> current = List.copyOf(target.endpoints());
        if (current.isEmpty() || current.equals(endpoints)) {
            return false;
        }
        try {
            servers = current.stream().flatMap(ServerAddresses::resolve).toList();
        } catch (BadInputException noAddress) {
            return false;
        }
        endpoints = current;
        return true;
    }

    private static Stream<Server> resolve(Endpoint endpoint) {
        List<InetSocketAddress> preferred = endpoint.resolve();
        List<InetSocketAddress> others = endpoint.fallbackAddresses();
        return IntStream.range(0, preferred.size())
                .mapToObj(index -> new Server(
                        endpoint, preferred.get(index), others.isEmpty() ? null : others.get(index % others.size())));
    }
}
