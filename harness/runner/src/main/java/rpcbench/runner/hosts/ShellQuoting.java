package rpcbench.runner.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import rpcbench.core.Threads;
import rpcbench.model.secrets.SecretVariables;
import rpcbench.model.secrets.Secrets;
import rpcbench.process.control.PeerException;

/** Words as a POSIX shell must see them to keep them as text. */
public final class ShellQuoting {
    private static final int MAX_OUTPUT_BYTES = 16 << 20;

    private ShellQuoting() {}

    /** A command line to show or to store. It reads its secrets from environment variables. */
    public static String join(List<String> words) {
        return words.stream()
                .map(Secrets.VARIABLES::concealArgument)
                .map(word -> Secrets.VARIABLES.isCommand(word) ? quote(word) : quoteAroundVariables(word))
                .collect(Collectors.joining(" "));
    }

    /** A command line to run, with every word as it is. */
    static String joinExactly(List<String> words) {
        return words.stream().map(ShellQuoting::quote).collect(Collectors.joining(" "));
    }

    /** Runs a short local command and returns its output. */
    static String output(List<String> command, String input) {
        try {
            Process process = new ProcessBuilder(command).start();
            var unusedLimit =
                    process.onExit().orTimeout(1, TimeUnit.MINUTES).exceptionally(late -> process.destroyForcibly());
            CompletableFuture<String> errors = CompletableFuture.supplyAsync(
                    () -> start(process.getErrorStream()).lines().collect(Collectors.joining(" ")),
                    task -> Threads.start("errors", task));
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            String output = start(process.getInputStream());
            if (process.onExit().join().exitValue() != 0) {
                throw new PeerException(
                        command.get(0) + " says: " + errors.join().strip());
            }
            return output;
        } catch (IOException e) {
            throw new PeerException("cannot run " + command.get(0) + "; is it installed and on the PATH?");
        }
    }

    /** Reads the stream to its end, and returns the start of it. */
    private static String start(InputStream in) {
        try {
            byte[] kept = in.readNBytes(MAX_OUTPUT_BYTES);
            in.transferTo(OutputStream.nullOutputStream());
            return new String(kept, UTF_8);
        } catch (IOException e) {
            throw new PeerException("cannot read a command's output: " + e.getMessage());
        }
    }

    private static String quoteAroundVariables(String word) {
        Matcher variable = SecretVariables.REFERENCE.matcher(word);
        if (!variable.find()) {
            return quote(word);
        }
        String before = word.substring(0, variable.start());
        String after = word.substring(variable.end());
        return (before.isEmpty() ? "" : quote(before))
                + '"'
                + variable.group()
                + '"'
                + (after.isEmpty() ? "" : quoteAroundVariables(after));
    }

    private static String quote(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
