package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Json;
import rpcbench.model.watch.PoolState;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Takes thread dumps of one JVM, with its virtual threads. The JVM pauses for each. */
final class ThreadDumper {
    private static final String DUMP_TO_FILE = "Thread.dump_to_file";

    private final AttachedJvm jvm;
    private final String print;
    private final boolean canHaveVirtualThreads;

    /**
     * From Java 25, a dump can crash the JVM if a virtual thread mounts or unmounts meanwhile. The JVM holds those back
     * only once an agent has been loaded into it (JDK-8364343).
     */
    private boolean needsAgent;

    ThreadDumper(AttachedJvm jvm) throws IOException {
        this.jvm = jvm;
        // Before Java 11 a dump has no allocation figures, and the option for them is an error.
        print = jvm.command("help Thread.print").contains("-e :") ? "Thread.print -e" : "Thread.print";
        canHaveVirtualThreads = jvm.command("help").contains(DUMP_TO_FILE);
        needsAgent = !jvm.command("VM.version").matches("(?s).*\\bJDK (19|2[0-4])\\b.*");
    }

    void profilerIsLoaded() {
        needsAgent = false;
    }

    /** A dump as the JVM wrote it. Reading it takes CPU from the service, so that can wait until the load has ended. */
    record Dump(String platformThreads, @Nullable String allThreadsJson) {
        /** Platform threads without a Java stack are left out. */
        List<DumpedThread> threads() throws IOException {
            List<DumpedThread> platform = DumpedThread.parse(platformThreads);
            try {
                List<DumpedThread> virtual = allThreadsJson == null
                        ? List.of()
                        : virtualThreads(
                                Json.MAPPER.readTree(allThreadsJson),
                                platform.stream().map(DumpedThread::id).collect(Collectors.toSet()));
                return Stream.concat(
                                platform.stream()
                                        .filter(thread -> !thread.frames().isEmpty()),
                                virtual.stream())
                        .toList();
            } catch (JacksonException e) {
                throw new IOException("its list of virtual threads is incomplete", e);
            }
        }
    }

    Dump dump() throws IOException {
        String platform = jvm.command(print);
        return new Dump(platform, showsVirtualThreads(platform) ? dumpToFile() : null);
    }

    boolean mayUseVirtualThreads() throws IOException {
        return showsVirtualThreads(jvm.command(print));
    }

    /** Virtual threads run on the threads of a ForkJoinPool, so a JVM without one has none. From Java 25 they also have an unblocker. */
    private boolean showsVirtualThreads(String platformThreads) {
        return canHaveVirtualThreads
                && platformThreads.contains("\"ForkJoinPool-")
                && (!needsAgent || platformThreads.contains("\"VirtualThread-unblocker"));
    }

    /** Java 21 does not mark them, and gives no state. One that has no stack yet is waiting for its first turn on a core. */
    static List<DumpedThread> virtualThreads(JsonNode dump, Set<Long> platformIds) {
        return dump.at("/threadDump/threadContainers")
                .valueStream()
                .flatMap(container -> container.path("threads").valueStream())
                .filter(thread -> !platformIds.contains(thread.path("tid").asLong()))
                .filter(thread -> !thread.path("state").asString("").equals("TERMINATED"))
                .map(ThreadDumper::virtualThread)
                .filter(thread -> thread.frames().isEmpty() || thread.frames().contains("java.lang.VirtualThread.run"))
                .filter(thread ->
                        thread.frames().stream().noneMatch(frame -> frame.startsWith("sun.nio.ch.Poller$Pollers")))
                .toList();
    }

    private static DumpedThread virtualThread(JsonNode thread) {
        // A frame reads module/package.Class.method(File.java:1).
        List<String> frames = thread.path("stack")
                .valueStream()
                .map(frame -> frame.asString().replaceFirst("\\(.*", "").replaceFirst(".*/", ""))
                .toList();
        // The state is read at another moment than the stack, so a wait counts only if the stack shows it too.
        boolean stopped = thread.has("blockedOn")
                || frames.stream()
                        .limit(3)
                        .anyMatch(frame -> frame.matches("java\\.lang\\.(VirtualThread\\.park|Object\\.wait).*"));
        boolean runnable = !stopped || thread.path("state").asString("").equals("RUNNABLE");
        int locking = frames.indexOf("java.util.concurrent.locks.ReentrantLock.lock");
        String blocker = thread.at("/parkBlocker/object").asString("");
        String lock = null;
        if (thread.has("blockedOn")) {
            lock = thread.get("blockedOn").asString();
        } else if (blocker.matches("java\\.util\\.concurrent\\.locks\\.(Reentrant|Stamped).*")) {
            lock = blocker;
        } else if (!thread.has("state") && locking >= 0) {
            lock = String.join(" ", frames.subList(locking, frames.size()));
        }
        return new DumpedThread(
                thread.path("tid").asLong(),
                null,
                PoolState.VIRTUAL,
                runnable,
                frames,
                runnable ? null : lock,
                null,
                null);
    }

    private String dumpToFile() throws IOException {
        if (needsAgent) {
            AttachedProfiler.load(jvm);
            profilerIsLoaded();
        }
        Path folder = jvm.folderFor("threads-" + ProcessHandle.current().pid());
        Path file = folder.resolve("threads.json");
        jvm.create(folder);
        try {
            jvm.command(DUMP_TO_FILE + " -format=json " + file);
            return new String(Files.readAllBytes(jvm.fromHere(file)), UTF_8);
        } finally {
            jvm.remove(folder);
        }
    }
}
