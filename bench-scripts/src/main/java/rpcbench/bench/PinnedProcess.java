package rpcbench.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rpcbench.wire.control.PeerException;

/** A child process on one core, whose CPU time is read from Linux. The kernel kills it when this process ends. */
record PinnedProcess(Process process) implements AutoCloseable {
    static final int SERVER_CORE = 0;
    static final int CLIENT_CORE = 1;

    /** @param output where its standard output and its errors go */
    static PinnedProcess start(int core, List<String> command, ProcessBuilder.Redirect output) {
        List<String> pinned = Stream.concat(
                        Stream.of("setpriv", "--pdeathsig", "KILL", "taskset", "-c", String.valueOf(core)),
                        command.stream())
                .toList();
        try {
            return new PinnedProcess(new ProcessBuilder(pinned)
                    .redirectErrorStream(true)
                    .redirectOutput(output)
                    .start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Of all its threads: the collector's and the compiler's too. */
    long cpuNanos() {
        return cpuNanos(process.pid(), name -> true);
    }

    long compilerNanos() {
        return compilerNanos(process.pid());
    }

    /** The CPU time of a JVM's compiler threads, and 0 for any other program. */
    static long compilerNanos(long pid) {
        return cpuNanos(pid, name -> name.contains("CompilerThre"));
    }

    void pause() {
        signal("STOP");
    }

    void resume() {
        signal("CONT");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private void signal(String name) {
        try {
            if (!process.isAlive()
                    || new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                                    .start()
                                    .onExit()
                                    .join()
                                    .exitValue()
                            != 0) {
                throw new PeerException("a process ended early");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A process's own total is in steps of 10 ms, which is too coarse. Each thread has one in nanoseconds. */
    private static long cpuNanos(long pid, Predicate<String> threadName) {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            return threads.mapToLong(thread -> threadNanos(thread, threadName)).sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long threadNanos(Path thread, Predicate<String> threadName) {
        try {
            return threadName.test(Files.readString(thread.resolve("comm")))
                    ? Long.parseLong(
                            Files.readString(thread.resolve("schedstat")).split(" ", -1)[0])
                    : 0;
        } catch (IOException ended) {
            return 0;
        }
    }
}
