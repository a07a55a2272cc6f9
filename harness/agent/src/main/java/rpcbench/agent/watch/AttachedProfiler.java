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
    private static final String PAGE = "flame.html";

    private final AttachedJvm jvm;

    /** The same for each run against one JVM, which then uses the library that it has already loaded. */
    private final Path folder;

    /** @param limit after this it stops by itself, even if rpcbench has been killed */
    AttachedProfiler(AttachedJvm jvm, Duration limit) throws IOException {
        this.jvm = jvm;
        folder = jvm.folderFor("profiler");
        String platform = System.getProperty("os.name").startsWith("Mac")
                ? "macos"
                : System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
        jvm.create(folder);
        try (InputStream library = AsyncProfiler.class.getResourceAsStream("/" + platform + "/" + LIBRARY)) {
            Files.copy(library, jvm.fromHere(folder).resolve(LIBRARY));
            call("start,event=cpu,interval=5ms,timeout=" + limit.toSeconds());
        } catch (IOException e) {
            jvm.remove(folder);
            throw e;
        }
    }

    /** Returns the flame graph, as a page of its own. */
    String stop(String title) throws IOException {
        try {
            call("stop,title=" + title.replaceAll("[^\\w :./-]", " ").replaceFirst("(?<=^.{200}).*", ""));
            return Files.readString(jvm.fromHere(folder).resolve(PAGE));
        } finally {
            jvm.remove(folder);
        }
    }

    private void call(String options) throws IOException {
        jvm.callAgent(folder.resolve(LIBRARY), options + ",quiet,file=" + folder.resolve(PAGE));
    }
}
