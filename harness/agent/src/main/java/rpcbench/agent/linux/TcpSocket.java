package rpcbench.agent.linux;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A TCP socket that listens or is connected, as /proc/PID/net/tcp lists it.
 *
 * @param local whether both of its ends are on this host
 * @param inode what a process's descriptors name it by
 */
public record TcpSocket(boolean listening, int port, int remotePort, boolean local, String inode) {
    private static final String ESTABLISHED = "01";
    private static final String LISTEN = "0A";

    /** Those that a process has open, by descriptor. Another user's process shows none. */
    public static Map<Integer, TcpSocket> of(long pid) {
        Map<String, TcpSocket> byInode = inNamespaceOf(pid)
                .collect(Collectors.toMap(TcpSocket::inode, socket -> socket, (first, again) -> first));
        Map<Integer, TcpSocket> open = new HashMap<>();
        inodes(pid).forEach((descriptor, inode) -> open.compute(descriptor, (key, none) -> byInode.get(inode)));
        return open;
    }

    /** Those that any of the processes has open. They must share one network, whose table is then read only once. */
    public static List<TcpSocket> of(List<ProcessHandle> processes) {
        Set<String> open = processes.stream()
                .flatMap(process -> inodes(process.pid()).values().stream())
                .collect(Collectors.toSet());
        return processes.stream()
                .limit(1)
                .flatMap(first -> inNamespaceOf(first.pid()))
                .filter(socket -> open.contains(socket.inode))
                .toList();
    }

    /** The processes that listen on a port of this host, without those that only share the socket of their parent. */
    public static List<ProcessHandle> servers(int port) {
        Set<String> listeners = inNamespaceOf(ProcessHandle.current().pid())
                .filter(socket -> socket.listening && socket.port == port)
                .map(TcpSocket::inode)
                .collect(Collectors.toSet());
        List<ProcessHandle> owners = listeners.isEmpty()
                ? List.of()
                : ProcessHandle.allProcesses()
                        .filter(process ->
                                inodes(process.pid()).values().stream().anyMatch(listeners::contains))
                        .toList();
        return owners.stream()
                .filter(owner -> owner.parent().filter(owners::contains).isEmpty())
                .toList();
    }

    /** The short name of a process's program, such as {@code java} or {@code postgres}. */
    public static String program(ProcessHandle process) {
        return LinuxCounters.text("/proc/" + process.pid() + "/comm");
    }

    private static Stream<TcpSocket> inNamespaceOf(long pid) {
        return Stream.of("tcp", "tcp6")
                .flatMap(table -> LinuxCounters.text("/proc/" + pid + "/net/" + table)
                        .lines()
                        .skip(1))
                .filter(line -> line.contains(" " + ESTABLISHED + " ") || line.contains(" " + LISTEN + " "))
                .map(LinuxCounters::words)
                .map(row -> {
                    String[] near = row.get(1).split(":", 2);
                    String[] far = row.get(2).split(":", 2);
                    return new TcpSocket(
                            row.get(3).equals(LISTEN),
                            Integer.parseInt(near[1], 16),
                            Integer.parseInt(far[1], 16),
                            // The bytes of an address are in reverse order, so one in 127.0.0.0/8 ends with 7F.
                            near[0].equals(far[0]) || far[0].matches("(0{16}FFFF0000)?.{6}7F"),
                            row.get(9));
                });
    }

    private static Map<Integer, String> inodes(long pid) {
        Map<Integer, String> inodes = new HashMap<>();
        for (File descriptor : Objects.requireNonNullElse(new File("/proc/" + pid + "/fd").listFiles(), new File[0])) {
            String target = linkTarget(descriptor);
            if (target.startsWith("socket:[")) {
                inodes.put(
                        Integer.valueOf(descriptor.getName()),
                        target.substring("socket:[".length(), target.length() - 1));
            }
        }
        return inodes;
    }

    private static String linkTarget(File link) {
        try {
            return Files.readSymbolicLink(link.toPath()).toString();
        } catch (IOException closed) {
            return "";
        }
    }
}
