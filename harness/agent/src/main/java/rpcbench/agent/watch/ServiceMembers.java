package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lists the processes of a service. One that daemonises has no parent that leads back to the service, so on Linux a
 * started service passes two marks on to all its processes: a variable with a random value, and an open file. Either
 * is proof, since a program may clear its environment or close its files. {@code supervise.sh} sets both.
 */
public final class ServiceMembers {
    /** The supervisor's own variable. Its service gets the value in {@link #MEMBER}. */
    public static final String SUPERVISOR = "RPCBENCH_SUPERVISES";

    private static final String MEMBER = "RPCBENCH_SERVICE_ID";

    private ServiceMembers() {}

    /** The process and those below it, oldest first. For a supervisor, also those of its service that have daemonised. */
    public static List<ProcessHandle> of(ProcessHandle root) {
        Stream<ProcessHandle> marked = variable(root, SUPERVISOR).stream()
                .flatMap(id -> ProcessHandle.allProcesses()
                        .filter(other -> holdsFileOf(root, other)
                                || variable(other, MEMBER).equals(Optional.of(id))));
        List<ProcessHandle> members = Stream.concat(Stream.of(root), marked)
                .flatMap(member -> Stream.concat(Stream.of(member), member.descendants()))
                .distinct()
                .toList();
        return members.stream()
                .map(member -> new Started(member, member.info().startInstant().orElse(Instant.MAX)))
                .sorted(Comparator.comparing(Started::at))
                .map(Started::process)
                .toList();
    }

    private record Started(ProcessHandle process, Instant at) {}

    private static boolean holdsFileOf(ProcessHandle supervisor, ProcessHandle other) {
        try {
            return Files.isSameFile(file(supervisor, "fd/8"), file(other, "fd/9"));
        } catch (IOException notOpen) {
            return false;
        }
    }

    /** Empty too for a process that has ended, or is another user's. */
    private static Optional<String> variable(ProcessHandle process, String name) {
        try {
            return Stream.of(Files.readString(file(process, "environ"), ISO_8859_1)
                            .split("\0"))
                    .filter(pair -> pair.startsWith(name + "="))
                    .map(pair -> pair.substring(name.length() + 1))
                    .findFirst();
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    private static Path file(ProcessHandle process, String name) {
        return Path.of("/proc", Long.toString(process.pid()), name);
    }
}
