package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Another JVM, asked as {@code jcmd} asks it. JMX and Flight Recorder would leave threads running in it, and this leaves
 * only its own attach listener. The JDK's attach API starts that listener but has no public call for a command, so
 * commands are written to the listener's socket.
 */
final class AttachedJvm {
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(10);

    private final long pid;
    private final Path socket;

    /** @throws IOException with the reason, in words for the user, if it cannot be attached to */
    AttachedJvm(long pid) throws IOException {
        this.pid = pid;
        socket = HotSpot.attachSocket(pid);
        HotSpot.startAttachListener(pid);
        command("VM.version");
    }

    /** The path that the JVM knows a folder of rpcbench's by. It is the same each time for one JVM and purpose. */
    Path folderFor(String purpose) {
        return HotSpot.temporaryFolder().resolve("rpcbench-" + purpose + "-" + pid);
    }

    /** Makes that folder, so that only the JVM's own user can read it. */
    void create(Path folder) throws IOException {
        remove(folder);
        Path here = Files.createDirectory(
                fromHere(folder), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Files.setOwner(here, Files.getOwner(socket));
    }

    /** Removes it with its files, if it is there. A link in its place is not followed. */
    void remove(Path folder) throws IOException {
        if (Files.exists(fromHere(folder), LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> files = Files.walk(fromHere(folder), 1)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** One of its paths as this process reaches it. */
    Path fromHere(Path own) {
        return HotSpot.fromHere(pid, own);
    }

    /** Runs a diagnostic command, such as {@code Thread.print}, and returns what it prints. */
    String command(String line) throws IOException {
        return request("jcmd", line, "", "");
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
}
