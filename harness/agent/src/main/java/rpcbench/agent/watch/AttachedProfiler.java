package rpcbench.agent.watch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import one.profiler.AsyncProfiler;

/** async-profiler in another JVM. Its library cannot be unloaded, but it does nothing once it is stopped. */
final class AttachedProfiler {
    private static final String LIBRARY = "libasyncProfiler.so";

    private final AttachedJvm jvm;

    /** The same for each run against one JVM, which then uses the library that it has already loaded. */
    private final Path folder;

    private final String output;

    /** Reads the profiler's output. */
    interface Reader<T> {
        T read(Path file) throws IOException;
    }

    /**
     * Starts it.
     *
     * @param events the profiler's options for what to sample
     * @param output a file name, whose ending chooses the format
     * @param limit after this it stops by itself, even if rpcbench has been killed
     */
    static AttachedProfiler start(AttachedJvm jvm, String events, String output, Duration limit) throws IOException {
        return new AttachedProfiler(jvm, "start," + events + ",timeout=" + limit.toSeconds(), output);
    }

    /** Only loads the library, which makes the JVM act as it does under any agent. No profile may be running. */
    static void load(AttachedJvm jvm) throws IOException {
        jvm.remove(new AttachedProfiler(jvm, "status", "status.txt").folder);
    }

    private AttachedProfiler(AttachedJvm jvm, String command, String output) throws IOException {
        this.jvm = jvm;
        this.output = output;
        folder = jvm.folderFor("profiler");
        String platform = System.getProperty("os.name").startsWith("Mac")
                ? "macos"
                : System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
        jvm.create(folder);
        try (InputStream library = AsyncProfiler.class.getResourceAsStream("/" + platform + "/" + LIBRARY)) {
            Files.copy(library, jvm.fromHere(folder).resolve(LIBRARY));
            call(command);
        } catch (IOException e) {
            jvm.remove(folder);
            throw e;
        }
    }

    <T> T stop(String title, Reader<T> reader) throws IOException {
        try {
            call("stop,title=" + title.replaceAll("[^\\w :./-]", " ").replaceFirst("(?<=^.{200}).*", ""));
            return reader.read(jvm.fromHere(folder).resolve(output));
        } finally {
            jvm.remove(folder);
        }
    }

    private void call(String options) throws IOException {
        jvm.callAgent(folder.resolve(LIBRARY), options + ",quiet,file=" + folder.resolve(output));
    }
}
