package rpcbench.model.watch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which service was watched, and what it is connected to.
 *
 * @param name as the user gave it, or else its program's; absent if it is the only one
 * @param spring whether it runs on Spring, so that Spring Boot's properties can be advised
 * @param ports those that it listens on
 * @param peers the servers that it has connections to
 */
public record Tier(@Nullable String name, boolean jvm, boolean spring, List<Integer> ports, List<Peer> peers) {
    public static final Tier UNNAMED = new Tier(null, false, false, List.of(), List.of());

    /**
     * The servers at one port.
     *
     * @param local whether they are on the same host
     * @param program the name of the program that serves it, if it is local and can be seen
     * @param database whether its port or its program is that of an SQL database
     */
    public record Peer(int port, boolean local, @Nullable String program, boolean database, int connections) {}

    public Tier withSpring(boolean runsOnSpring) {
        return new Tier(name, jvm, runsOnSpring, ports, peers);
    }
}
