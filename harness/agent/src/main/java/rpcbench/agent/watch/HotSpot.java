package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.agent.linux.LinuxCounters;

/**
 * Decides, without touching a process, whether it is a HotSpot JVM that is safe to attach to. Attaching sends SIGQUIT, which
 * ends most other programs, and makes OpenJ9 write a dump.
 */
final class HotSpot {
    private static final boolean HAS_PROC = Files.exists(Path.of("/proc/self/maps"));
    private static final int SIGQUIT_BIT = 1 << 2;

    private HotSpot() {}

    /** Whether the process runs a JVM of any make. One that has only loaded a JVM's library does not. */
    static boolean runsJvm(long pid) throws IOException {
        if (!HAS_PROC) {
            requireAttachApi();
            return AttachApi.lists(pid);
        }
        try {
            String maps = Files.readString(Path.of("/proc/" + pid + "/maps"), ISO_8859_1);
            return maps.contains("/libjvm.so")
                    && (isJavaLauncher(pid) || threadNames(pid).contains("VM Thread"));
        } catch (NoSuchFileException ended) {
            return false;
        } catch (AccessDeniedException e) {
            throw new IOException("it belongs to another user; run rpcbench as that user", e);
        }
    }

    /** @throws IOException with the reason, in words for the user, unless the JVM is proved to take the attach signal */
    static void requireAttachable(long pid) throws IOException {
        if (Files.exists(attachSocket(pid))) {
            return;
        }
        requireAttachApi();
        if (!HAS_PROC) {
            if (JvmCounters.of(pid).isEmpty()) {
                throw new IOException("it is not a HotSpot JVM");
            }
            return;
        }
        if (LinuxCounters.text("/proc/" + pid + "/maps").contains("/libj9vm")) {
            throw new IOException("it is OpenJ9, and rpcbench can attach only to HotSpot");
        }
        if (!isJavaLauncher(pid)) {
            throw new IOException("its JVM runs inside another program, which the attach signal could end");
        }
        if (!takesQuitSignal(pid)) {
            throw new IOException("it does not accept the attach signal; it may be starting, or run with -Xrs");
        }
        if (Stream.of("cmdline", "environ")
                .anyMatch(
                        file -> LinuxCounters.text("/proc/" + pid + "/" + file).contains("+DisableAttachMechanism"))) {
            throw new IOException("it runs with -XX:+DisableAttachMechanism");
        }
    }

    /** Sends the attach signal, unless the JVM already listens. */
    static void startAttachListener(long pid) throws IOException {
        requireAttachable(pid);
        if (!Files.exists(attachSocket(pid))) {
            AttachApi.startListener(pid);
        }
    }

    static Path attachSocket(long pid) {
        return fromHere(pid, temporaryFolder()).resolve(".java_pid" + pidInItsNamespace(pid));
    }

    /** As a JVM itself names it. */
    static Path temporaryFolder() {
        return Path.of(HAS_PROC ? "/tmp" : System.getProperty("java.io.tmpdir"));
    }

    /** One of its paths as this process reaches it, which differs if it runs in a container. */
    static Path fromHere(long pid, Path own) {
        return HAS_PROC ? Path.of("/proc/" + pid + "/root" + own) : own;
    }

    static long pidInItsNamespace(long pid) {
        List<String> pids = status(pid, "NSpid:");
        return pids.isEmpty() ? pid : Long.parseLong(pids.get(pids.size() - 1));
    }

    /** Early builds of Java 8 do not name their threads for Linux, so there the JVM's counters must say that it has started. */
    private static boolean takesQuitSignal(long pid) throws IOException {
        Set<String> threads = threadNames(pid);
        Optional<JvmCounters> counters = JvmCounters.of(pid);
        boolean started = threads.contains("VM Thread")
                ? threads.contains("Signal Dispatch")
                : counters.isPresent() && counters.get().hasStarted();
        return started
                && status(pid, "SigCgt:").stream()
                        .anyMatch(mask -> (Long.parseUnsignedLong(mask, 16) & SIGQUIT_BIT) != 0);
    }

    /** Another program that holds a JVM may have its own handler for the signal, and Linux does not show whose it is. */
    private static boolean isJavaLauncher(long pid) throws IOException {
        return Files.readSymbolicLink(Path.of("/proc/" + pid + "/exe"))
                .toString()
                .matches(".*/java( \\(deleted\\))?");
    }

    /** Linux keeps the first 15 characters of each. */
    private static Set<String> threadNames(long pid) {
        return Stream.of(Objects.requireNonNullElse(new File("/proc/" + pid + "/task").listFiles(), new File[0]))
                .map(thread -> LinuxCounters.text(thread + "/comm"))
                .collect(Collectors.toSet());
    }

    private static List<String> status(long pid, String field) {
        return LinuxCounters.text("/proc/" + pid + "/status")
                .lines()
                .filter(line -> line.startsWith(field))
                .flatMap(line -> LinuxCounters.words(line).stream().skip(1))
                .toList();
    }

    private static void requireAttachApi() throws IOException {
        if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
            throw new IOException("rpcbench runs on a JRE here, and attaching needs a JDK");
        }
    }

    /** A class of its own, so that it is loaded only where the JDK has the API. */
    private static final class AttachApi {
        static boolean lists(long pid) {
            return VirtualMachine.list().stream().anyMatch(jvm -> jvm.id().equals(String.valueOf(pid)));
        }

        static void startListener(long pid) throws IOException {
            try {
                VirtualMachine.attach(String.valueOf(pid)).detach();
            } catch (AttachNotSupportedException e) {
                throw new IOException(e.getMessage(), e);
            }
        }
    }
}
