package rpcbench.cli;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets a command finish in order after Ctrl-C or SIGTERM: the JVM's exit waits until this is closed. */
final class Interruption implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private volatile @Nullable Integer exitCode;

    /** @param stop tells the command to wind up; it must not block */
    Interruption(Runnable stop) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!closed.isDone()) {
                stop.run();
                closed.completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                        .join();
                Optional.ofNullable(exitCode).ifPresent(Runtime.getRuntime()::halt);
            }
        }));
    }

    /** Exits with this code even after a signal, for a command to which Ctrl-C is a normal end. */
    int exitWith(int code) {
        exitCode = code;
        return code;
    }

    @Override
    public void close() {
        closed.complete(true);
    }
}
