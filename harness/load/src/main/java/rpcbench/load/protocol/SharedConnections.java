package rpcbench.load.protocol;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/**
 * For a protocol whose real clients send all their calls on one connection to each server, and choose a server for each call.
 *
 * @param count how many connections the calls share, to each server. Each thread has at least one
 */
public record SharedConnections(int count, Routes routes) {
    /** Any thread may ask. The answer may change during a load. */
    public interface Routes {
        /** How the server takes the method that has this index in the mix. */
        Route of(Endpoint server, int method);
    }

    /**
     * How one server takes the calls of one method.
     *
     * @param weight its share of them, which is 0 if it must get none
     * @param timeout absent if that of the load's settings holds
     */
    public record Route(int weight, @Nullable Duration timeout) {
        public static final Route EQUAL = new Route(1, null);
    }

    /** The settings with the longest time-out that any of these servers has for any method. */
    public Settings withTimeout(Settings settings, List<Endpoint> servers, int methods) {
        return servers.stream()
                .flatMap(server -> IntStream.range(0, methods).mapToObj(method -> routes.of(server, method)))
                .flatMap(route -> Stream.ofNullable(route.timeout()))
                .max(Comparator.naturalOrder())
                .map(longest -> settings.with(Keys.TIMEOUT, longest))
                .orElse(settings);
    }
}
