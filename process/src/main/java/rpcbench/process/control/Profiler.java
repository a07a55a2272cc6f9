package rpcbench.process.control;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import one.profiler.AsyncProfiler;

/** CPU flame graphs of this JVM. The profiler's native library is loaded only when one is asked for. */
final class Profiler {
    private Profiler() {}

    static void start() {
        execute("start,event=cpu,interval=2ms");
    }

    /** The profiler can only write to a file. That goes in the working folder, which the agent removes. */
    static String stop(String title) {
        Path page = Path.of("flame-" + ProcessHandle.current().pid() + ".html");
        execute("stop,file=" + page + ",title=" + title.replaceAll("[^\\w :./-]", " "));
        try {
            String html = Files.readString(page);
            Files.delete(page);
            return html;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void execute(String command) {
        try {
            AsyncProfiler.getInstance().execute(command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
