package rpcbench.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rpcbench.model.secrets.Secrets;

/** A child's output without secrets: a file of bounded size, and the last lines whatever its size. Thread-safe. */
final class ProcessLog {
    private static final int MAX_CHARS = 1 << 20;
    private static final int TAIL_LINES = 8;
    private static final int TAIL_LINE_CHARS = 300;

    /** What a JVM prints of its own threads. Other lines with that name may only quote a dependency's error. */
    private static final Pattern THREAD_OUT_OF_MEMORY =
            Pattern.compile("Exception(?: in thread \".*\"|:) java\\.lang\\.OutOfMemoryError");

    private final Path file;
    private final Deque<String> tail = new ArrayDeque<>();
    private String fatal = "";
    private long chars;
    private boolean outOfMemory;
    private boolean lostThread;

    ProcessLog(Path file) {
        this.file = file;
    }

    synchronized void add(String line) {
        outOfMemory |= line.contains("java.lang.OutOfMemoryError") || line.contains("insufficient memory for the Java");
        boolean threadEnded = THREAD_OUT_OF_MEMORY.matcher(line).lookingAt();
        lostThread |= threadEnded;
        tail.add(line);
        if (threadEnded || line.startsWith("Exception in thread \"main\"")) {
            fatal = line;
        }
        if (tail.size() > TAIL_LINES) {
            tail.remove();
        }
        if (chars < MAX_CHARS) {
            chars += line.length() + 1;
            try {
                Files.writeString(
                        file,
                        (chars < MAX_CHARS ? Secrets.scrubLog(line) : "[the log stops here, at 1m]") + "\n",
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
            } catch (IOException e) {
                chars = MAX_CHARS;
                tail.add("[the log cannot be written: " + e.getMessage() + "]");
            }
        }
    }

    /** Starts with the exception that ended a JVM, if its stack or the messages of its shutdown have pushed that out. */
    synchronized String tail() {
        String before = fatal.isEmpty() || tail.contains(fatal) ? "" : shown(fatal) + "\n[...]\n";
        return tail.isEmpty()
                ? "  (none)"
                : (before + tail.stream().map(ProcessLog::shown).collect(Collectors.joining("\n")))
                        .indent(2)
                        .stripTrailing();
    }

    synchronized boolean sawOutOfMemory() {
        return outOfMemory;
    }

    /** Whether an OutOfMemoryError has ended one of its threads. */
    synchronized boolean lostThread() {
        return lostThread;
    }

    /** Scrubbed before it is cut, and only when it is asked for, since a service may log each of its requests. */
    private static String shown(String line) {
        String clean = Secrets.scrubLog(line);
        return clean.substring(0, Math.min(clean.length(), TAIL_LINE_CHARS));
    }
}
