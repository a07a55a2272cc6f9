package rpcbench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.core.LineReader;
import rpcbench.core.Threads;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices;
import rpcbench.process.control.PeerException;

/** Runs ab and wrk, so that neither can outlive its time or this process. */
public final class ExternalTools {
    /**
     * The shell keeps a pipe from this process, and kills the tool when that closes, as it does even after kill -9.
     * Then it reports the CPU time of its children.
     */
    private static final String TETHER = """
            exec 3<&0
            "$@" </dev/null 3<&- &
            tool=$!
            (read -r _ <&3; kill "$tool") >/dev/null 2>&1 &
            watcher=$!
            wait "$tool"
            status=$?
            kill "$watcher" 2>/dev/null
            times >times
            exit "$status"
            """;

    private static final Pattern TIME = Pattern.compile("(\\d+)m([\\d.]+)s");

    private final Path folder;

    /** @param folder the tools' working folder, for one run at a time */
    public ExternalTools(Path folder) {
        this.folder = folder;
    }

    /** The first line of a tool's version, if the tool is installed. */
    public static Optional<String> version(Choices.DriverKind tool) {
        try {
            Process process = new ProcessBuilder(Words.of(tool), tool == Choices.DriverKind.AB ? "-V" : "--version")
                    .redirectErrorStream(true)
                    .start();
            try (LineReader lines = new LineReader(process.getInputStream())) {
                return Optional.ofNullable(lines.next())
                        .map(line -> line.replaceFirst("^This is ", "").replaceFirst(" (<|Copyright).*", ""));
            }
        } catch (IOException notInstalled) {
            return Optional.empty();
        }
    }

    /** What a tool left. {@code lateNanos} is how long after the agreed moment it was started. */
    record Finished(String output, long lateNanos, double cpuSeconds) {}

    Finished run(List<String> command, long startNanos, Duration limit) {
        Threads.sleepUntil(startNanos);
        try {
            ProcessBuilder builder = new ProcessBuilder(
                            Stream.concat(Stream.of("sh", "-c", TETHER, "sh"), command.stream())
                                    .toList())
                    .directory(Files.createDirectories(folder).toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("output").toFile());
            builder.environment().put("LC_ALL", "C");
            Process process = builder.start();
            long lateNanos = System.nanoTime() - startNanos;
            boolean ended;
            try {
                ended = process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
            } finally {
                process.getOutputStream().close();
            }
            String output = take("output");
            if (!ended || process.exitValue() != 0) {
                List<String> lines =
                        output.lines().filter(line -> !line.isBlank()).toList();
                throw new PeerException("%s %s: %s"
                        .formatted(
                                command.get(0),
                                ended ? "gave up" : "hung",
                                String.join(" / ", lines.subList(Math.max(0, lines.size() - 2), lines.size()))));
            }
            double cpuSeconds = TIME.matcher(take("times"))
                    .results()
                    .skip(2)
                    .mapToDouble(time -> 60 * Double.parseDouble(time.group(1)) + Double.parseDouble(time.group(2)))
                    .sum();
            return new Finished(output, lateNanos, cpuSeconds);
        } catch (IOException e) {
            throw new PeerException("cannot run " + command.get(0) + ": " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PeerException(command.get(0) + " was interrupted");
        }
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    /** Reads a file that a tool wrote, and removes it, so that the next run cannot mistake it for its own. */
    String take(String name) throws IOException {
        String text = new String(Files.readAllBytes(file(name)), UTF_8);
        Files.delete(file(name));
        return text;
    }

    static long wholeSeconds(Duration time) {
        return Math.max(1, (long) Math.ceil(Units.seconds(time)));
    }
}
