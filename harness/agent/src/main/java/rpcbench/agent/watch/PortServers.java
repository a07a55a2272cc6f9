package rpcbench.agent.watch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.linux.TcpSocket;
import rpcbench.model.watch.WatchSpec;

/** The processes of this host that listen at an address. There are none if it is another host's, or they are another user's. */
public record PortServers(int port, List<ProcessHandle> processes) {
    /** Programs that only pass connections on, so that their figures say nothing about the service. */
    private static final String FORWARDERS =
            "docker-proxy|rootless.*|slirp4netns|pasta.*|kubectl|sshd?|socat|nginx|haproxy|envoy|traefik|caddy|systemd";

    public static PortServers at(WatchSpec.@Nullable Address address) {
        return address == null
                ? new PortServers(0, List.of())
                : new PortServers(
                        address.port(), isLocal(address.host()) ? TcpSocket.servers(address.port()) : List.of());
    }

    /** Empty unless exactly one process serves the port, and does so itself. */
    public Optional<ProcessHandle> service() {
        return processes.stream()
                .filter(process ->
                        processes.size() == 1 && !TcpSocket.program(process).matches(FORWARDERS))
                .findFirst();
    }

    /** Such as "4711 (java)". */
    public static String describe(ProcessHandle process) {
        return process.pid() + " (" + TcpSocket.program(process) + ")";
    }

    private static boolean isLocal(String host) {
        try {
            InetAddress address = InetAddress.getByName(host);
            return address.isLoopbackAddress()
                    || address.isAnyLocalAddress()
                    || NetworkInterface.getByInetAddress(address) != null;
        } catch (IOException unknown) {
            return false;
        }
    }
}
