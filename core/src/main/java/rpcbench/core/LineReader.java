package rpcbench.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads another process's output line by line, in bounded memory. A very long line loses its middle. */
public final class LineReader implements Closeable {
    /** How much is kept of each end of a line. */
    public static final int KEPT_CHARS = 32 << 10;

    /** Words are cut off whole up to this length, since a part of a secret could not be recognised. */
    private static final int LONGEST_WORD = 4 << 10;

    private final Reader in;
    private final char[] buffer = new char[8192];
    private int position;
    private int filled;
    private boolean afterReturn;

    public LineReader(InputStream in) {
        this.in = new InputStreamReader(in, UTF_8);
    }

    /** Blocks until the stream ends. */
    public void forEach(Consumer<String> action) throws IOException {
        for (String line = next(); line != null; line = next()) {
            action.accept(line);
        }
    }

    /** Blocks until a line feed or a carriage return ends a line. Null at the end of the stream. */
    public @Nullable String next() throws IOException {
        StringBuilder line = new StringBuilder();
        boolean shortened = false;
        boolean ended = false;
        while (!ended && fill()) {
            int start = afterReturn && buffer[position] == '\n' ? position + 1 : position;
            int end = start;
            while (end < filled && buffer[end] != '\n' && buffer[end] != '\r') {
                end++;
            }
            line.append(buffer, start, end - start);
            ended = end < filled;
            afterReturn = ended && buffer[end] == '\r';
            position = end + 1;
            if (line.length() > 3 * KEPT_CHARS) {
                line.delete(KEPT_CHARS, line.length() - KEPT_CHARS);
                shortened = true;
            }
        }
        if (shortened) {
            int from = Math.max(line.lastIndexOf(" ", KEPT_CHARS), KEPT_CHARS - LONGEST_WORD);
            int space = line.indexOf(" ", KEPT_CHARS);
            line.replace(from, Math.min(space < 0 ? line.length() : space + 1, KEPT_CHARS + LONGEST_WORD), " [...] ");
        }
        return ended || !line.isEmpty() ? line.toString() : null;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean fill() throws IOException {
        if (position >= filled) {
            filled = in.read(buffer);
            position = 0;
        }
        return filled > 0;
    }
}
