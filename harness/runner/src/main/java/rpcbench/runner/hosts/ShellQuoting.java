package rpcbench.runner.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import rpcbench.core.Threads;
import rpcbench.process.control.PeerException;

/** Words as a POSIX shell must see them to keep them as text. */
public final class ShellQuoting {
    private ShellQuoting() {}

    public static String join(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    /** Runs a short local command and returns its output. */
    static String output(List<String> command, String input) {
        try {
            Process process = new ProcessBuilder(command).start();
            var unusedLimit =
                    process.onExit().orTimeout(1, TimeUnit.MINUTES).exceptionally(late -> process.destroyForcibly());
            CompletableFuture<String> errors = CompletableFuture.supplyAsync(
                    () -> process.errorReader(UTF_8).lines().collect(Collectors.joining(" ")),
                    task -> Threads.start("errors", task));
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new PeerException(
                        command.get(0) + " says: " + errors.join().strip());
            }
            return output;
        } catch (IOException e) {
            throw new PeerException("cannot run " + command.get(0) + "; is it installed and on the PATH?");
        }
    }
}
