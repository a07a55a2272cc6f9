package rpcbench.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rpcbench.process.control.PeerException;

/** A child process on one core, whose CPU time is read from Linux. The kernel kills it when this process ends. */
record PinnedProcess(Process process, List<String> command) implements AutoCloseable {
    static final int SERVER_CORE = 0;
    static final int CLIENT_CORE = 1;
    private static final Predicate<String> COMPILER = name -> name.contains("CompilerThre");

    /** @param output where its standard output and its errors go */
    static PinnedProcess start(int core, List<String> command, ProcessBuilder.Redirect output) {
        List<String> pinned = Stream.concat(
                        Stream.of("setpriv", "--pdeathsig", "KILL", "taskset", "-c", String.valueOf(core)),
                        command.stream())
                .toList();
        try {
            return new PinnedProcess(
                    new ProcessBuilder(pinned)
                            .redirectErrorStream(true)
                            .redirectOutput(output)
                            .start(),
                    command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Of all its threads, the collector's too. The compilers are left out, since their work ends in a long run. */
    long cpuNanos() {
        return cpuNanos(threads(process.pid(), COMPILER.negate()));
    }

    long compilerNanos() {
        return compilerNanos(process.pid());
    }

    /** The CPU time of a JVM's compiler threads, and 0 for any other program. */
    static long compilerNanos(long pid) {
        return cpuNanos(threads(pid, COMPILER));
    }

    /** Lets a JVM's compilers use either core. Beside dozens of busy threads on one core they would need minutes. */
    void unpinCompilers() {
        for (Path thread : threads(process.pid(), COMPILER)) {
            require(Shell.run("taskset -pc %d,%d %s".formatted(SERVER_CORE, CLIENT_CORE, thread.getFileName())));
        }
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
        require(process.isAlive() && Shell.run("kill -" + name + " " + process.pid()));
    }

    private void require(boolean running) {
        if (!running) {
            throw new PeerException("a process ended early: " + String.join(" ", command));
        }
    }

    private static List<Path> threads(long pid, Predicate<String> name) {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            return threads.filter(
                            thread -> read(thread.resolve("comm")).filter(name).isPresent())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A process's own total is in steps of 10 ms, which is too coarse. Each thread has one in nanoseconds. */
    private static long cpuNanos(List<Path> threads) {
        return threads.stream()
                .flatMap(thread -> read(thread.resolve("schedstat")).stream())
                .mapToLong(line -> Long.parseLong(line.split(" ", -1)[0]))
                .sum();
    }

    /** Empty if the thread has ended. */
    private static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file));
        } catch (IOException ended) {
            return Optional.empty();
        }
    }
}
