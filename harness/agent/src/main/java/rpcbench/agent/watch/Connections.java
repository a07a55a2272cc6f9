package rpcbench.agent.watch;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import rpcbench.agent.linux.TcpSocket;
import rpcbench.model.watch.Tier;

/** The ports that a service listens on, and the servers that it calls. */
final class Connections {
    /** Finding a port's program reads the descriptors of every process, so it is done once. */
    private final Map<Integer, Optional<String>> programs = new ConcurrentHashMap<>();

    static List<Integer> listening(Collection<TcpSocket> sockets) {
        return sockets.stream()
                .filter(TcpSocket::listening)
                .map(TcpSocket::port)
                .distinct()
                .sorted()
                .toList();
    }

    List<Tier.Peer> peers(Collection<TcpSocket> sockets) {
        List<Integer> own = listening(sockets);
        return sockets.stream()
                .filter(socket -> !own.contains(socket.port()))
                .collect(groupingBy(TcpSocket::remotePort, TreeMap::new, toList()))
                .values()
                .stream()
                .map(same -> {
                    int port = same.get(0).remotePort();
                    boolean local = same.stream().allMatch(TcpSocket::local);
                    String program = local ? program(port).orElse(null) : null;
                    return new Tier.Peer(
                            port,
                            local,
                            program,
                            ClientProtocol.servedBy(port, program)
                                    .filter(ClientProtocol::isJdbc)
                                    .isPresent(),
                            same.size());
                })
                .toList();
    }

    private Optional<String> program(int port) {
        return programs.computeIfAbsent(
                port, unseen -> TcpSocket.servers(port).stream().findFirst().map(TcpSocket::program));
    }
}
