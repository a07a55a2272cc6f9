package rpcbench.agent.linux;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The descriptors that a process is waiting to read from. Asking does not stop or signal it. */
public final class BlockedReads {
    private static final boolean ARM = System.getProperty("os.arch").equals("aarch64");

    /** The numbers of the system calls read and recvfrom, whose first argument is the descriptor. */
    private static final Set<String> READS = ARM ? Set.of("63", "207") : Set.of("0", "45");

    /** The number of poll, whose first argument is the address of the descriptor. */
    private static final String POLL = ARM ? "73" : "7";

    /** A descriptor in an epoll set that waits for input once. Java registers a virtual thread's socket in that way. */
    private static final Pattern ONE_SHOT_READ = Pattern.compile("tfd: *(\\d+) events: 400000.9");

    private BlockedReads() {}

    /** By the thread's id. There are none if Linux does not let this user see them. */
    public static Map<Long, Integer> ofPlatformThreads(long pid) {
        Map<Long, Integer> descriptors = new HashMap<>();
        for (String name : Objects.requireNonNullElse(new File("/proc/" + pid + "/task").list(), new String[0])) {
            long id = Long.parseLong(name);
            ofThread(pid, id).ifPresent(descriptor -> descriptors.put(id, descriptor));
        }
        return descriptors;
    }

    private static Optional<Integer> ofThread(long pid, long threadId) {
        List<String> call = LinuxCounters.words(LinuxCounters.text("/proc/" + pid + "/task/" + threadId + "/syscall"));
        if (READS.contains(call.get(0))) {
            return Optional.of(Long.decode(call.get(1)).intValue());
        }
        if (!call.get(0).equals(POLL)) {
            return Optional.empty();
        }
        try (RandomAccessFile memory = new RandomAccessFile("/proc/" + pid + "/mem", "r")) {
            memory.seek(Long.decode(call.get(1)));
            return Optional.of(Integer.reverseBytes(memory.readInt()));
        } catch (IOException notAllowed) {
            return Optional.empty();
        }
    }

    /** Those of all the parked virtual threads together. */
    public static List<Integer> ofVirtualThreads(long pid) {
        return Stream.of(Objects.requireNonNullElse(new File("/proc/" + pid + "/fdinfo").listFiles(), new File[0]))
                .flatMap(info -> ONE_SHOT_READ
                        .matcher(LinuxCounters.text(info.getPath()))
                        .results())
                .map(match -> Integer.valueOf(match.group(1)))
                .toList();
    }
}
