package rpcbench.process.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import rpcbench.core.Json;

/**
 * Writes messages as lines of JSON. A long one goes in parts, and other threads write between the parts, so that a
 * heartbeat never waits for a whole upload or download. Thread-safe.
 */
final class MessageWriter implements Closeable {
    /** Sets messages apart from whatever else a JVM or a login shell prints. */
    static final String MARK = "@rpcbench ";

    /** After the mark, a part has one of these, then its message's id, a space and its text. */
    static final char MORE_FOLLOWS = '+';

    static final char LAST_PART = '=';

    private static final int PART_CHARS = 16 << 10;

    private final OutputStream out;
    private final Lock inOrderOfArrival = new ReentrantLock(true);

    MessageWriter(OutputStream out) {
        this.out = out;
    }

    void write(Message message) throws IOException {
        String json = Json.MAPPER.writeValueAsString(message);
        if (json.length() <= PART_CHARS) {
            writeLine(json);
            return;
        }
        for (int from = 0; from < json.length(); ) {
            int until = Math.min(from + PART_CHARS, json.length());
            if (Character.isHighSurrogate(json.charAt(until - 1))) {
                until++;
            }
            char kind = until < json.length() ? MORE_FOLLOWS : LAST_PART;
            writeLine(String.valueOf(kind) + message.id() + " " + json.substring(from, until));
            from = until;
        }
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    private void writeLine(String text) throws IOException {
        byte[] line = (MARK + text + "\n").getBytes(UTF_8);
        inOrderOfArrival.lock();
        try {
            out.write(line);
            out.flush();
        } finally {
            inOrderOfArrival.unlock();
        }
    }
}
