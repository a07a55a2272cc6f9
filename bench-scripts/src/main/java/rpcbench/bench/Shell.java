package rpcbench.bench;

import java.io.IOException;
import java.io.UncheckedIOException;

/** One {@code sh} that stays open. Starting a process for each signal would take a good part of a short turn. */
final class Shell {
    private static final Process SH = start();

    private Shell() {}

    /** Returns whether the command succeeded. */
    static boolean run(String command) {
        try {
            SH.outputWriter()
                    .append(command)
                    .append(" >/dev/null 2>&1; echo $?\n")
                    .flush();
            return "0".equals(SH.inputReader().readLine());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** It ends with this process, which closes its input. */
    private static Process start() {
        try {
            return new ProcessBuilder("sh").start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
