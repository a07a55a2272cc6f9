package rpcbench.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;

/** A child's output: a file of bounded size, and the last lines whatever its size. Thread-safe. */
final class ProcessLog {
    private static final int MAX_CHARS = 1 << 20;
    private static final int TAIL_LINES = 8;
    private static final int TAIL_LINE_CHARS = 300;

    private final Path file;
    private final Deque<String> tail = new ArrayDeque<>();
    private String fatal = "";
    private long chars;
    private boolean outOfMemory;

    ProcessLog(Path file) {
        this.file = file;
    }

    synchronized void add(String line) {
        outOfMemory |= line.contains("java.lang.OutOfMemoryError") || line.contains("insufficient memory for the Java");
        String kept = line.substring(0, Math.min(line.length(), TAIL_LINE_CHARS));
        tail.add(kept);
        if (line.startsWith("Exception in thread \"main\"")) {
            fatal = kept;
        }
        if (tail.size() > TAIL_LINES) {
            tail.remove();
        }
        if (chars < MAX_CHARS) {
            chars += line.length() + 1;
            try {
                Files.writeString(
                        file,
                        (chars < MAX_CHARS ? line : "[the log stops here, at 1m]") + "\n",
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
        String before = fatal.isEmpty() || tail.contains(fatal) ? "" : fatal + "\n[...]\n";
        return tail.isEmpty()
                ? "  (none)"
                : (before + String.join("\n", tail)).indent(2).stripTrailing();
    }

    synchronized boolean sawOutOfMemory() {
        return outOfMemory;
    }
}
