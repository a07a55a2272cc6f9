package rpcbench.model.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Passes UTF-8 text on without its secrets. It waits for each line's end, since a secret may come in several writes. */
final class ScrubbedLines extends OutputStream {
    private final PrintStream target;
    private final Scrubber scrubber;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    ScrubbedLines(PrintStream target, Scrubber scrubber) {
        this.target = target;
        this.scrubber = scrubber;
    }

    @Override
    public synchronized void write(int octet) {
        line.write(octet);
        if (octet == '\n') {
            passOn();
        }
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int length) {
        for (int at = from; at < from + length; at++) {
            write(bytes[at]);
        }
    }

    /** Also passes on a line that has no end yet. */
    synchronized void passOn() {
        target.print(scrubber.scrub(line.toString(UTF_8)));
        target.flush();
        line.reset();
    }
}
