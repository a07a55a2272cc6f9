package rpcbench.runner.hosts;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import rpcbench.core.BadInputException;
import rpcbench.core.Threads;
import rpcbench.process.control.PeerException;

/** Runs blocking work side by side, and lets Ctrl-C stop the wait for it. */
public final class ParallelTasks {
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons("task"));
    private final Set<Runnable> wakers = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;

    /** The user has stopped the command. */
    public static final class Cancelled extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Cancelled() {
            super("stopped");
        }
    }

    /** Waits for all the work, even if some fails, then throws every failure's message together. */
    public <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
        throwIfCancelled();
        List<CompletableFuture<R>> started = items.stream()
                .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), threads))
                .toList();
        CompletableFuture<Boolean> all = CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new))
                .handle((done, failed) -> true);
        Runnable waker = () -> all.complete(false);
        wakers.add(waker);
        try {
            throwIfCancelled();
            all.join();
            throwIfCancelled();
        } finally {
            wakers.remove(waker);
        }
        List<Throwable> failures = started.stream()
                .flatMap(task -> task.handle((done, failed) -> Optional.ofNullable(failed)).join().stream())
                .map(failed -> Objects.requireNonNullElse(failed.getCause(), failed))
                .toList();
        for (Throwable failure : failures) {
            if (failure instanceof BadInputException refused) {
                throw refused;
            }
        }
        if (!failures.isEmpty()) {
            PeerException together = new PeerException(
                    failures.stream().map(PeerException::explain).distinct().collect(Collectors.joining("\n")));
            failures.forEach(together::addSuppressed);
            throw together;
        }
        return started.stream().map(CompletableFuture::join).toList();
    }

    /** The same, with each result under its item. */
    public <T, R> Map<T, R> byItem(Collection<T> items, Function<T, R> work) {
        return map(items, item -> Map.entry(item, work.apply(item))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public <T> void forEach(Collection<T> items, Consumer<T> work) {
        map(items, item -> {
            work.accept(item);
            return true;
        });
    }

    public void cancel() {
        cancelled = true;
        wakers.forEach(Runnable::run);
    }

    public void throwIfCancelled() {
        if (cancelled) {
            throw new Cancelled();
        }
    }
}
