package rpcbench.agent.watch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.linux.BlockedReads;
import rpcbench.agent.linux.TcpSocket;
import rpcbench.model.watch.Tier;

/**
 * Which servers a JVM's threads wait for at one moment. A thread dump does not say, so it comes from Linux.
 *
 * @param byNativeId the port of the socket that each blocked platform thread reads
 * @param ofVirtualThreads the ports of the sockets that any virtual thread reads
 */
record AwaitedPorts(List<Tier.Peer> peers, Map<Long, Integer> byNativeId, Set<Integer> ofVirtualThreads) {
    /** Call it just before a dump. */
    static AwaitedPorts read(long pid, Connections connections) {
        Map<Integer, TcpSocket> sockets = TcpSocket.of(pid);
        List<Tier.Peer> peers = connections.peers(sockets.values());
        Map<Integer, Integer> ports = new HashMap<>();
        sockets.forEach((descriptor, socket) -> {
            if (peers.stream().anyMatch(peer -> peer.port() == socket.remotePort())) {
                ports.put(descriptor, socket.remotePort());
            }
        });
        Map<Long, Integer> byNativeId = new HashMap<>();
        if (peers.size() < 2) {
            return new AwaitedPorts(peers, byNativeId, Set.of());
        }
        Set<Integer> ofVirtualThreads = BlockedReads.ofVirtualThreads(pid).stream()
                .flatMap(descriptor -> Stream.ofNullable(ports.get(descriptor)))
                .collect(Collectors.toSet());
        BlockedReads.ofPlatformThreads(pid)
                .forEach((id, descriptor) -> byNativeId.compute(id, (key, none) -> ports.get(descriptor)));
        return new AwaitedPorts(peers, byNativeId, ofVirtualThreads);
    }

    /** For a thread that waits for the network. Empty unless exactly one server can be meant. */
    Optional<Integer> of(DumpedThread thread, @Nullable ClientProtocol protocol) {
        List<Integer> possible = peers.stream()
                .filter(peer -> protocol == null
                        || ClientProtocol.servedBy(peer.port(), peer.program()).orElse(protocol) == protocol)
                .map(Tier.Peer::port)
                .toList();
        List<Integer> usual = peers.stream()
                .filter(peer -> ClientProtocol.servedBy(peer.port(), peer.program())
                        .filter(served -> served == protocol && served != ClientProtocol.HTTP)
                        .isPresent())
                .map(Tier.Peer::port)
                .toList();
        List<Integer> read = possible.stream()
                .filter(port -> thread.isVirtual()
                        ? readsItsOwnSocket(thread) && ofVirtualThreads.contains(port)
                        : port.equals(byNativeId.get(thread.nativeId())))
                .toList();
        return Stream.of(read, usual, possible)
                .filter(ports -> ports.size() == 1)
                .map(ports -> ports.get(0))
                .findFirst();
    }

    private static boolean readsItsOwnSocket(DumpedThread thread) {
        return thread.frames().contains("sun.nio.ch.Poller.poll");
    }
}
