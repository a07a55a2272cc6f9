package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Another JVM, asked as {@code jcmd} asks it. JMX and Flight Recorder would leave threads running in it, and this leaves
 * only its own attach listener. The JDK's attach API starts that listener but has no public call for a command, so
 * commands are written to the listener's socket.
 */
final class AttachedJvm {
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(10);
    private static final boolean HAS_PROC = Files.exists(Path.of("/proc/self/maps"));
    private static final int SIGQUIT_BIT = 1 << 2;

    private final long pid;
    private final Path socket;

    /** @throws IOException with the reason, in words for the user, if it cannot be attached to */
    AttachedJvm(long pid) throws IOException {
        this.pid = pid;
        List<String> pids = HAS_PROC ? status("NSpid:") : List.of();
        socket = fromHere(temporaryFolder())
                .resolve(".java_pid" + (pids.isEmpty() ? String.valueOf(pid) : pids.get(pids.size() - 1)));
        if (!Files.exists(socket)) {
            // Attaching sends SIGQUIT, which ends a process that does not handle it.
            if (HAS_PROC && (Long.parseUnsignedLong(status("SigCgt:").get(0), 16) & SIGQUIT_BIT) == 0) {
                throw new IOException("it does not accept the attach signal; it may be starting, or run with -Xrs");
            }
            requireAttachApi();
            AttachApi.startListener(pid);
        }
        command("VM.version");
    }

    /** Looks without touching the process. */
    static boolean isJvm(long pid) throws IOException {
        if (!HAS_PROC) {
            requireAttachApi();
            return AttachApi.lists(pid);
        }
        try {
            return Files.readString(Path.of("/proc/" + pid + "/maps"), ISO_8859_1)
                    .contains("/libjvm.so");
        } catch (NoSuchFileException ended) {
            return false;
        } catch (AccessDeniedException e) {
            throw new IOException("it belongs to another user; run rpcbench as that user", e);
        }
    }

    long pid() {
        return pid;
    }

    UserPrincipal owner() throws IOException {
        return Files.getOwner(socket);
    }

    /** As the JVM itself names it. */
    Path temporaryFolder() {
        return Path.of(HAS_PROC ? "/tmp" : System.getProperty("java.io.tmpdir"));
    }

    /** One of its paths as this process reaches it, which differs if it runs in a container. */
    Path fromHere(Path own) {
        return HAS_PROC ? Path.of("/proc/" + pid + "/root" + own) : own;
    }

    /** Runs a diagnostic command, such as {@code Thread.print}, and returns what it prints. */
    String command(String line) throws IOException {
        return request("jcmd", line, "", "");
    }

    /** The cores that the JVM thinks it has, which allows for a container's quota. Java 8 does not say. */
    Optional<Double> cores() {
        try {
            Matcher active = Pattern.compile("\\(initial active (\\d+)\\)").matcher(command("VM.info"));
            return active.find() ? Optional.of(Double.valueOf(active.group(1))) : Optional.empty();
        } catch (IOException unknownCommand) {
            return Optional.empty();
        }
    }

    /** Calls a native agent's entry point, after loading its library if that is new. */
    void callAgent(Path library, String options) throws IOException {
        String answer = request("load", library.toString(), "true", options).strip();
        if (!answer.matches("(return code: )?0")) {
            throw new IOException(answer);
        }
    }

    private String request(String... words) throws IOException {
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            var unused = answered.completeOnTimeout(false, ANSWER_LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .thenAccept(inTime -> stopReading(channel, inTime));
            channel.write(ByteBuffer.wrap(("1\0" + String.join("\0", words) + "\0").getBytes(UTF_8)));
            String[] answer = new String(Channels.newInputStream(channel).readAllBytes(), UTF_8).split("\n", 2);
            if (!answered.complete(true)) {
                throw new IOException("it did not answer within " + ANSWER_LIMIT.toSeconds() + " s");
            }
            if (answer.length < 2 || !answer[0].equals("0")) {
                throw new IOException(answer.length < 2 ? "it closed the connection" : answer[1].strip());
            }
            return answer[1];
        } finally {
            answered.complete(true);
        }
    }

    private static void stopReading(SocketChannel channel, boolean answered) {
        try {
            if (!answered) {
                channel.shutdownInput();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> status(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + pid + "/status"), ISO_8859_1).stream()
                .filter(line -> line.startsWith(field))
                .flatMap(line -> List.of(line.split("\\s+")).stream().skip(1))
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
